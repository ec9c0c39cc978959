/* Distinct texts, numbered in order of arrival: string interning. */
#ifndef TRIGON_API_BASE_TEXT_SET_H
#define TRIGON_API_BASE_TEXT_SET_H

#include "api/base/text.h"

/* Starts as zeros. Text i is from bytes[starts[i]] up to bytes[starts[i + 1]]. */
typedef struct text_set {
    VECTOR(char) bytes;
    index_vector starts;
    index_vector slots; /* a hash table of numbers plus one */
} text_set;

static inline size_t text_set_count(const text_set *set) {
    return set->starts.count ? set->starts.count - 1 : 0;
}

static inline text_span text_set_at(const text_set *set, size_t number) {
    return text_at(set->bytes.items, set->starts.items, number);
}

/* The text's number, or TRIGON_NONE. */
uint32_t text_set_find(const text_set *set, text_span text);
/* Sets *number to the text's, which is new if the text is. On entry it is a guess, which saves the hashing if
 * it is right. */
trigon_status text_set_add(trigon_context *context, text_set *set, text_span text, uint32_t *number);
void text_set_free(text_set *set);

#endif
