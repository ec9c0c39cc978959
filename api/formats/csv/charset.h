/* The character set of a CSV file, by iconv. Text is converted a line or a cell at a time, so places in the
 * file stay places in its own bytes. */
#ifndef TRIGON_API_CSV_CHARSET_H
#define TRIGON_API_CSV_CHARSET_H

#include "api/base/text.h"
#include "api/limits.h"

#include <iconv.h>

typedef struct text_charset {
    char name[LIMIT_CHARSET_BYTES +
              1];     /* empty for UTF-8 and for none: the bytes are then taken as they are */
    size_t unit;      /* the bytes of a line end: 1, 2 or 4 */
    size_t mark_size; /* of the byte order mark, or 0 */
    bool is_big_endian;
    bool is_unknown; /* the declared name is of no use, and was ignored */
} text_charset;

/* For text that needs no converting. */
extern const text_charset charset_utf8;

/* The same, for a whole file, which may begin with a byte order mark. */
const text_charset *charset_utf8_of(text_span file);

/* A byte order mark decides, and then the `charset` of a Content-Type, which may be NULL. The file is padded
 * as a body is. */
trigon_status charset_find(trigon_context *context, text_span file, const char *content_type,
                           text_charset *charset);

/* The code unit at `at`. One that has the value of CR or LF is always that character. */
static inline uint32_t charset_unit_at(const text_charset *charset, const char *at) {
    uint32_t code = 0;
    for (size_t index = 0; index < charset->unit; index++)
        code = code << 8 | (unsigned char)at[charset->is_big_endian ? index : charset->unit - 1 - index];
    return code;
}

/* The first CR or LF from `at` on, or `end`. */
const char *charset_line_end(const text_charset *charset, const char *at, const char *end);
/* The line, from 1, that holds `at`. LF, CRLF and CR each end one. */
size_t charset_line_of(const text_charset *charset, const char *text, const char *at);

/* One thread's conversion between a named charset and UTF-8. Starts as zeros but for the first two. */
typedef struct charset_converter {
    const text_charset *charset;
    bool encodes; /* from UTF-8, and not to it */
    bool is_open;
    bool was_lossy; /* something had no counterpart, and became a question mark */
    iconv_t handle;
} charset_converter;

/* Appends the text, converted. */
trigon_status charset_convert(charset_converter *converter, text_span text, text_buffer *out);
void charset_close(charset_converter *converter);

/* The start of the line at `at`, as UTF-8, for a message. */
typedef struct line_excerpt {
    char text[61];
} line_excerpt;

line_excerpt charset_excerpt(trigon_context *context, const text_charset *charset, const char *at,
                             const char *end);

bool text_is_ascii(text_span text);
/* The text must be followed by an ASCII byte. */
bool text_is_utf8(text_span text);

#endif
