/* A reply made of lines of text, sent on in pieces as it grows. */
#ifndef TRIGON_API_EXPORT_CHUNKED_WRITER_H
#define TRIGON_API_EXPORT_CHUNKED_WRITER_H

#include "api/handlers/request/call.h"
#include "trigon/geometry.h"

/* Any failure, such as passing LIMIT_REPLY_BYTES or being cancelled, stays in text->status, and later
 * writes are dropped. */
typedef struct chunked_writer {
    api_call *call;
    text_buffer *text;
    size_t sent_bytes;
} chunked_writer;

static inline void chunked_add(chunked_writer *out, const char *string) {
    text_add(out->text, string);
}

/* Each writes `before` and then a value, padded on the left to `width` where there is one. */
void chunked_add_integer(chunked_writer *out, const char *before, size_t value, size_t width);
void chunked_add_exact(chunked_writer *out, const char *before, double value);
/* A Fortran real, which has a decimal point, with as many digits as fit in 8 to 24 characters. */
void chunked_add_real(chunked_writer *out, const char *before, double value, size_t width);
/* Writes each index plus 1, as chunked_add_integer does. */
void chunked_add_labels(chunked_writer *out, const char *before, const uint32_t *indices, size_t count,
                        size_t width);
/* Writes "x y z", exactly, and ends the line. */
void chunked_end_with_point(chunked_writer *out, trigon_point point, double height);

void chunked_end_line(chunked_writer *out);
/* Writes under 160 bytes, and ends the line. */
void chunked_line(chunked_writer *out, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
