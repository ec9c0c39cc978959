/* Borrowed runs of bytes, and the growing buffer that replies are written into. */
#ifndef TRIGON_API_BASE_TEXT_H
#define TRIGON_API_BASE_TEXT_H

#include "core/base/vector.h"

#include <string.h>

/* `data` is NULL where the thing is absent. */
typedef struct text_span {
    const char *data;
    size_t size;
} text_span;

static inline text_span text_of(const char *string) {
    return (text_span){string, strlen(string)};
}

static inline text_span text_between(const char *begin, const char *end) {
    return (text_span){begin, (size_t)(end - begin)};
}

/* One of several texts that lie end to end. */
static inline text_span text_at(const char *bytes, const uint32_t *starts, size_t index) {
    return (text_span){bytes + starts[index], starts[index + 1] - starts[index]};
}

static inline bool text_equal(text_span a, text_span b) {
    return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

static inline bool text_is(text_span text, const char *string) {
    return text_equal(text, text_of(string));
}

/* The arguments for "%.*s" that quote a client's text in a message, cut to a readable length. */
#define TEXT_QUOTED(text) (int)((text).size < 60 ? (text).size : 60), (text).data

/* The length of the well-formed UTF-8 character at `at`, or 0. Reads nothing past a zero byte. */
size_t text_character_size(const char *at);

/* For a message, which may quote bytes from a URL or be cut inside a character. */
void text_replace_bad_utf8(char *text);

/* Starts as {.context = …}, and SCOPED frees it. After one failed allocation every write is dropped, so a
 * writer checks `status` once, at its end. */
typedef struct text_buffer {
    char *data;
    size_t size, capacity;
    trigon_context *context;
    trigon_status status;
} text_buffer;

/* Returns where up to `bytes` more may be written, or NULL. The caller adds what it wrote to `size`. */
char *text_reserve(text_buffer *text, size_t bytes);
/* Gives back the room past size + spare. */
void text_trim(text_buffer *text, size_t spare);

/* Trims the text, and follows it with `padding` zeros that do not count in its size. */
trigon_status text_seal(text_buffer *text, size_t padding);

void text_add_span(text_buffer *text, text_span span);
void text_add_integer(text_buffer *text, size_t value);
/* The shortest form that reads back the same. */
void text_add_number(text_buffer *text, double value);
/* For JSON, which has no NaN or infinity. */
void text_add_number_or_null(text_buffer *text, double value);

static inline void text_add(text_buffer *text, const char *string) {
    text_add_span(text, text_of(string));
}

#endif
