/* Bytes gathered piece by piece into one block, charged to the budget and padded as the API requires. */
#ifndef TRIGON_SERVER_BODIES_BODY_H
#define TRIGON_SERVER_BODIES_BODY_H

#include "trigon/context.h"

/* Starts as zeros, apart from `expected`. */
typedef struct {
    char *data;
    size_t size, capacity;
    size_t expected; /* the size announced, or 0 */
} body_buffer;

/* Returns false if there is no memory. */
bool body_append(trigon_context *context, body_buffer *body, const char *piece, size_t size);
/* Adds the padding and returns the bytes, never NULL. */
const char *body_seal(body_buffer *body);
void body_free(body_buffer *body);

#endif
