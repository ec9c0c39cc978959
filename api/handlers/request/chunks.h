/* A long reply that threads write in chunks. Only a window of them is in memory at a time. */
#ifndef TRIGON_API_REQUEST_CHUNKS_H
#define TRIGON_API_REQUEST_CHUNKS_H

#include "api/handlers/request/call.h"

/* Writes one chunk into an empty buffer, whose context is the task's. Threads may call it at once. */
typedef trigon_status (*chunk_writer)(void *data, size_t index, text_buffer *out);

/* About how many bytes of a reply may be made before they are sent. */
size_t chunks_window_bytes(const api_call *call);

/* Takes a chunk on the request's thread. It may take the buffer's block too. */
typedef trigon_status (*chunk_taker)(void *data, text_buffer *chunk);

/* Writes `count` chunks on the context's executor, and hands them on in order. */
trigon_status chunks_gather(api_call *call, size_t count, chunk_writer write, chunk_taker take, void *data);
/* The same, and sends them. */
trigon_status chunks_send(api_call *call, size_t count, chunk_writer write, void *data);

#endif
