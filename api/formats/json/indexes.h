/* Items of an array of uint32_t, as JSON. Each function is a array_item_writer. */
#ifndef TRIGON_API_JSON_INDEXES_H
#define TRIGON_API_JSON_INDEXES_H

#include "api/base/text.h"

/* A NULL array is all zeros. */
trigon_status indexes_write_one(const void *indexes, size_t item, text_buffer *out);
/* `[a,b]` and `[a,b,c]`. */
trigon_status indexes_write_pair(const void *pairs, size_t item, text_buffer *out);
trigon_status indexes_write_triple(const void *triples, size_t item, text_buffer *out);

#endif
