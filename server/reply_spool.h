/* Keeps large replies out of memory. They share an allowance of the budget, so that a reply which is read
 * promptly needs no disk. One that would pass the allowance goes to an unlinked file as it is written. */
#ifndef TRIGON_SERVER_REPLY_SPOOL_H
#define TRIGON_SERVER_REPLY_SPOOL_H

#include "server/spool.h"

/* One thread uses it at a time. Freeing its response empties it. */
typedef struct {
    api_spool hooks; /* for the response's `spool` */
    const trigon_budget *budget;
    body_spool disk;
    size_t held, charged; /* the bytes in chunks, and those of them that count against the allowance */
    api_response
        *refusal; /* from malloc: why the disk took no more, so that the rest is in memory; or NULL */
} reply_spool;

reply_spool reply_spool_create(spool_area *area, const trigon_budget *budget);

/* A place in the body of a response whose spool, if it has one, is a reply_spool. Starts as zeros. */
typedef struct {
    size_t offset;             /* in the body */
    size_t chunk, chunk_start; /* a chunk that begins no later, and its offset from the first chunk */
} reply_cursor;

/* Moves the cursor on by `size` bytes, which the body must have, and copies them unless `out` is NULL.
 * Returns false if the disk fails. Threads may read at once, each with its own cursor. */
bool reply_spool_read(const api_response *response, reply_cursor *cursor, char *out, size_t size);

#endif
