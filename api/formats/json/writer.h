/* The JSON writer. It keeps no state: the buffer's last byte tells whether a comma is due. So an object may
 * be written across several functions, and threads may write the items of one array into buffers of their
 * own.
 *
 * A function that takes `name` writes a member of the open object, or with NULL an item of the open array.
 * Names and words are the server's own or have been checked, and need no escapes; other text goes through
 * json_add_value. As with any text_buffer, a failure is kept in `status`. */
#ifndef TRIGON_API_JSON_WRITER_H
#define TRIGON_API_JSON_WRITER_H

#include "api/base/text.h"

/* Writes what comes before a value: a comma if one is due, and the name if there is one. */
static inline void json_write_name(text_buffer *out, const char *name) {
    size_t length = name ? strlen(name) : 0;
    char *to = text_reserve(out, length + sizeof ",\"\":");
    if (!to)
        return;
    if (out->size > 0 && to[-1] != '{' && to[-1] != '[' && to[-1] != ':' && to[-1] != ',')
        *to++ = ',';
    if (name) {
        *to++ = '"';
        to = mempcpy(to, name, length);
        *to++ = '"';
        *to++ = ':';
    }
    out->size = (size_t)(to - out->data);
}

/* Opens a value that has no place in what the buffer holds so far: a document, or one of several values that
 * lie end to end. */
static inline void json_begin_document(text_buffer *out) {
    text_add(out, "{");
}

/* Closes the object that is a whole reply. */
static inline void json_end_document(text_buffer *out) {
    text_add(out, "}\n");
}

static inline void json_begin_object(text_buffer *out, const char *name) {
    json_write_name(out, name);
    text_add(out, "{");
}

static inline void json_end_object(text_buffer *out) {
    text_add(out, "}");
}

static inline void json_begin_array(text_buffer *out, const char *name) {
    json_write_name(out, name);
    text_add(out, "[");
}

static inline void json_end_array(text_buffer *out) {
    text_add(out, "]");
}

/* `json` is a value that is already JSON. */
static inline void json_write_raw(text_buffer *out, const char *name, text_span json) {
    json_write_name(out, name);
    text_add_span(out, json);
}

static inline void json_write_null(text_buffer *out, const char *name) {
    json_write_raw(out, name, text_of("null"));
}

static inline void json_write_boolean(text_buffer *out, const char *name, bool value) {
    json_write_raw(out, name, text_of(value ? "true" : "false"));
}

static inline void json_write_integer(text_buffer *out, const char *name, size_t value) {
    json_write_name(out, name);
    text_add_integer(out, value);
}

/* JSON has no NaN or infinity, so these are written as null. */
static inline void json_write_number(text_buffer *out, const char *name, double value) {
    json_write_name(out, name);
    text_add_number_or_null(out, value);
}

static inline void json_write_word(text_buffer *out, const char *name, const char *word) {
    json_write_raw(out, name, text_of("\""));
    text_add(out, word);
    text_add(out, "\"");
}

#endif
