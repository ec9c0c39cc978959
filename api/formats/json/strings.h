/* Where jansson does the work: decoding escaped strings, and writing small values. */
#ifndef TRIGON_API_JSON_STRINGS_H
#define TRIGON_API_JSON_STRINGS_H

#include "api/base/text.h"

#include <jansson.h>

/* Decodes a checked string, quotes included, into `buffer` and points *text at it. If it does not fit,
 * *text is left alone. jansson never sees more than six times `capacity` bytes. */
trigon_status json_decode_string(trigon_context *context, text_span quoted, char *buffer, size_t capacity,
                                 text_span *text);

/* Appends the contents of a checked string, whose quotes are included. */
trigon_status json_add_unquoted(text_buffer *out, text_span quoted);
/* Appends any text as a string. Bytes that are not UTF-8 are replaced. */
trigon_status json_add_string(text_buffer *out, text_span text);

/* Appends a small value as compact JSON, and takes its reference. NULL is a failed allocation. */
trigon_status json_add_value(text_buffer *out, json_t *value);

#endif
