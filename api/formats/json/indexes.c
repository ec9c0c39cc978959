#include "api/formats/json/indexes.h"

#define INDEX_MAX_DIGITS 10

static char *format_index(char *out, uint32_t index) {
    char *end = out + 1;
    for (uint64_t power = 10; power <= index; power *= 10)
        end++;
    for (char *at = end; at > out; index /= 10)
        *--at = (char)('0' + index % 10);
    return end;
}

static void write_tuple(const uint32_t *indexes, size_t count, text_buffer *out) {
    char *to = text_reserve(out, count * (INDEX_MAX_DIGITS + 1) + 1);
    if (!to)
        return;
    for (size_t place = 0; place < count; place++) {
        *to = place ? ',' : '[';
        to = format_index(to + 1, indexes[place]);
    }
    *to = ']';
    out->size = (size_t)(to + 1 - out->data);
}

trigon_status indexes_write_pair(const void *pairs, size_t item, text_buffer *out) {
    write_tuple((const uint32_t *)pairs + 2 * item, 2, out);
    return TRIGON_OK;
}

trigon_status indexes_write_triple(const void *triples, size_t item, text_buffer *out) {
    write_tuple((const uint32_t *)triples + 3 * item, 3, out);
    return TRIGON_OK;
}

trigon_status indexes_write_one(const void *indexes, size_t item, text_buffer *out) {
    char *to = text_reserve(out, INDEX_MAX_DIGITS);
    if (to)
        out->size = (size_t)(format_index(to, indexes ? ((const uint32_t *)indexes)[item] : 0) - out->data);
    return TRIGON_OK;
}
