/* A property's value in one canonical form, so that values are equal just if their keys are: 17 and 17.0, or
 * a letter and its escape. A key's first byte is its value_type. */
#ifndef TRIGON_API_SEGMENTS_VALUE_KEY_H
#define TRIGON_API_SEGMENTS_VALUE_KEY_H

#include "api/catalog/segments/contents.h"

/* Each appends a key. The first takes checked JSON. All arrays and objects have the same key. */
trigon_status value_key_add_json(text_buffer *out, text_span json);
void value_key_add_string(text_buffer *out, text_span text);
/* For text with no type of its own. Appends nothing unless it reads as a number or a boolean. */
void value_key_add_literal(text_buffer *out, text_span text);

static inline value_type value_key_type(text_span key) {
    return (value_type)*key.data;
}

/* From here on a double does not tell whole numbers apart, so a key has their digits too. */
#define VALUE_LEAST_LONG 0x1p53

double value_key_number(text_span key);
/* As strcmp, for two numbers or two strings. Strings go by code point, which suits ISO dates. */
int value_key_compare(text_span a, text_span b);

/* Such as "numbers and text", for messages. */
const char *value_types_name(unsigned types);

#endif
