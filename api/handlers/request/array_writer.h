/* A long JSON array in a reply, written in chunks that threads make on their own. */
#ifndef TRIGON_API_REQUEST_ARRAY_WRITER_H
#define TRIGON_API_REQUEST_ARRAY_WRITER_H

#include "api/handlers/request/call.h"

/* Appends one item. A failure of `out` need not be returned. Threads may call it at once. */
typedef trigon_status (*array_item_writer)(const void *data, size_t index, text_buffer *out);

/* Appends a member that is an array of `count` items to the reply, whose text so far may be sent on. Refuses
 * to take the whole body past LIMIT_REPLY_BYTES. */
trigon_status array_write(api_call *call, text_buffer *reply, const char *name, size_t count,
                          array_item_writer write_item, const void *data);

/* Records that a reply would be over LIMIT_REPLY_BYTES. */
trigon_status reply_refuse_size(trigon_context *context);

#endif
