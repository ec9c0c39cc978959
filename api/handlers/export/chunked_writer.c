#include "api/handlers/export/chunked_writer.h"
#include "api/base/number.h"
#include "api/handlers/request/array_writer.h"

#include <float.h>
#include <stdarg.h>
#include <stdio.h>

#define LINE_BYTES 160

static void add_padding(chunked_writer *out, size_t size, size_t width) {
    char *to = size < width ? text_reserve(out->text, width - size) : NULL;
    if (to) {
        memset(to, ' ', width - size);
        out->text->size += width - size;
    }
}

void chunked_add_integer(chunked_writer *out, const char *before, size_t value, size_t width) {
    size_t digits = 1;
    for (size_t rest = value; rest >= 10; rest /= 10)
        digits++;
    chunked_add(out, before);
    add_padding(out, digits, width);
    text_add_integer(out->text, value);
}

void chunked_add_labels(chunked_writer *out, const char *before, const uint32_t *indices, size_t count,
                        size_t width) {
    for (size_t place = 0; place < count; place++)
        chunked_add_integer(out, before, (size_t)indices[place] + 1, width);
}

void chunked_add_exact(chunked_writer *out, const char *before, double value) {
    chunked_add(out, before);
    text_add_number(out->text, value);
}

void chunked_add_real(chunked_writer *out, const char *before, double value, size_t width) {
    if (out->text->status != TRIGON_OK)
        return;
    char real[NUMBER_MAX_BYTES + 1];
    size_t size = (size_t)(number_format(real, value) - real);
    if (!memchr(real, '.', size))
        real[size++] = '.';
    bool usable = size <= width && !memchr(real, 'e', size);
    for (int digits = width > DBL_DECIMAL_DIG ? DBL_DECIMAL_DIG : (int)width - 1; !usable; digits--) {
        size = (size_t)snprintf(real, sizeof real, "%#.*G", digits, value);
        usable = size <= width;
    }
    chunked_add(out, before);
    add_padding(out, size, width);
    text_add_span(out->text, (text_span){real, size});
}

void chunked_end_with_point(chunked_writer *out, trigon_point point, double height) {
    chunked_add_exact(out, "", point.x);
    chunked_add_exact(out, " ", point.y);
    chunked_add_exact(out, " ", height);
    chunked_end_line(out);
}

void chunked_end_line(chunked_writer *out) {
    text_buffer *text = out->text;
    text_add(text, "\n");
    if (text->status != TRIGON_OK)
        return;
    size_t total = out->sent_bytes + text->size;
    text->status = total > LIMIT_REPLY_BYTES ? reply_refuse_size(out->call->context)
                                             : call_send_if_full(out->call, text);
    out->sent_bytes = total - text->size;
}

void chunked_line(chunked_writer *out, const char *format, ...) {
    if (out->text->status != TRIGON_OK)
        return;
    char line[LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    chunked_add(out, line);
    chunked_end_line(out);
}
