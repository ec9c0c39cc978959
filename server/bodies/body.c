#include "server/bodies/body.h"
#include "api/api.h"
#include "core/base/memory.h"

#include <string.h>
#include <sys/param.h>

/* An announced size is trusted by steps of this factor. So a client that sends little holds little of the
 * budget, and growing copies only a thirty-second of an honest body. */
#define TRUST_FACTOR 32

static size_t next_capacity(const body_buffer *body, size_t needed) {
    if (needed > body->expected)
        return MAX(needed, body->capacity + body->capacity / 2);
    size_t capacity = body->expected;
    while (capacity / TRUST_FACTOR >= needed)
        capacity /= TRUST_FACTOR;
    return capacity;
}

bool body_append(trigon_context *context, body_buffer *body, const char *piece, size_t size) {
    if (size > body->capacity - body->size) {
        size_t capacity = next_capacity(body, body->size + size);
        char *data = memory_resize(context, body->data, capacity + API_BODY_PADDING, 1);
        if (!data)
            return false;
        body->data = data;
        body->capacity = capacity;
    }
    if (size)
        memcpy(body->data + body->size, piece, size);
    body->size += size;
    return true;
}

const char *body_seal(body_buffer *body) {
    static const _Alignas(16) char empty[API_BODY_PADDING];
    if (!body->data)
        return empty;
    memset(body->data + body->size, 0, API_BODY_PADDING);
    return body->data;
}

void body_free(body_buffer *body) {
    trigon_memory_free(body->data);
    *body = (body_buffer){0};
}
