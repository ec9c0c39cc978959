#include "api/formats/json/place.h"
#include "api/formats/json/scanner.h"

#include <stdio.h>

/* An array or object that is open at the place. */
typedef struct {
    bool is_object;
    size_t index;
    const char *name; /* of the member being read; NULL between members */
} open_value;

/* The closing quote of the string that opens at `at`, or `end`. */
static const char *string_end(const char *at, const char *end) {
    for (at++; at < end && *at != '"';)
        at += *at == '\\' ? 2 : 1;
    return at < end ? at : end;
}

static size_t find_open_values(const char *at, const char *end, open_value path[LIMIT_JSON_DEPTH]) {
    size_t depth = 0;
    for (; at < end; at++) {
        open_value *inner = depth ? &path[depth - 1] : NULL;
        if ((*at == '[' || *at == '{') && depth < LIMIT_JSON_DEPTH) {
            path[depth++] = (open_value){.is_object = *at == '{'};
        } else if (inner && (*at == ']' || *at == '}')) {
            depth--;
        } else if (inner && *at == ',') {
            inner->index++;
            inner->name = NULL;
        } else if (inner && *at == '"') {
            inner->name = inner->name ? inner->name : at;
            at = string_end(at, end);
        }
    }
    return depth;
}

/* Writes one step of a pointer and returns its length, or 0 if it has no name that can be written. */
static size_t write_step(trigon_context *context, const open_value *value, char *step, size_t capacity) {
    if (!value->is_object)
        return (size_t)snprintf(step, capacity, "/%zu", value->index);
    json_scanner scanner = json_scan(context, value->name);
    json_word name;
    if (!value->name || json_read_word(&scanner, "a name", &name) != TRIGON_OK ||
        2 * name.text.size >= capacity || memchr(name.text.data, '\0', name.text.size))
        return 0;
    size_t size = 0;
    step[size++] = '/';
    for (size_t index = 0; index < name.text.size; index++) {
        char byte = name.text.data[index];
        if (byte == '~' || byte == '/') {
            step[size++] = '~';
            byte = byte == '~' ? '0' : '1';
        }
        step[size++] = byte;
    }
    return size;
}

void json_find_place(trigon_context *context, const char *document, const char *at, json_place *place) {
    *place = (json_place){.line = 1, .column = 1};
    for (const char *byte = document; byte < at; byte++) {
        place->line += *byte == '\n';
        place->column = *byte == '\n' ? 1 : place->column + ((*byte & 0xC0) != 0x80);
    }
    open_value path[LIMIT_JSON_DEPTH];
    size_t depth = find_open_values(document, at, path);
    for (size_t level = 0, used = 0; level < depth; level++) {
        char step[sizeof place->pointer];
        size_t size = write_step(context, &path[level], step, sizeof step);
        if (size == 0 || used + size >= sizeof place->pointer)
            return;
        memcpy(place->pointer + used, step, size);
        used += size;
    }
}
