#include "api/formats/csv/charset.h"
#include "api/base/lane.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <strings.h>
#include <sys/param.h>

#define STEP_BYTES 4096
#define EXCERPT_SOURCE_BYTES 240

/* UTF-8's comes first, and so does the longer of two marks that begin alike. */
static const struct {
    const char *mark;
    text_charset charset;
} marked[] = {
    {"\xEF\xBB\xBF", {"", .unit = 1, .mark_size = 3}},
    {"\xFF\xFE\0\0", {"UTF-32LE", .unit = 4, .mark_size = 4}},
    {"\0\0\xFE\xFF", {"UTF-32BE", .unit = 4, .mark_size = 4, .is_big_endian = true}},
    {"\xFF\xFE", {"UTF-16LE", .unit = 2, .mark_size = 2}},
    {"\xFE\xFF", {"UTF-16BE", .unit = 2, .mark_size = 2, .is_big_endian = true}},
};

static bool open_converter(charset_converter *converter) {
    const char *name = converter->charset->name;
    converter->handle = converter->encodes ? iconv_open(name, "UTF-8") : iconv_open("UTF-8", name);
    converter->is_open = (intptr_t)converter->handle != -1;
    return converter->is_open;
}

void charset_close(charset_converter *converter) {
    if (converter->is_open)
        iconv_close(converter->handle);
    converter->is_open = false;
}

/* Converts until the text ends or has a character with no counterpart, and leaves the rest in *text. */
static trigon_status convert_run(charset_converter *converter, text_span *text, text_buffer *out) {
    for (bool is_full = true; is_full;) {
        size_t room = 4 * MIN(text->size, STEP_BYTES) + 32;
        char *to = text_reserve(out, room), *from = (char *)text->data;
        TRY(out->status);
        is_full = iconv(converter->handle, &from, &text->size, &to, &room) == (size_t)-1 && errno == E2BIG;
        if (!is_full) /* back to the first shift state */
            is_full = iconv(converter->handle, NULL, NULL, &to, &room) == (size_t)-1 && errno == E2BIG;
        text->data = from;
        out->size = (size_t)(to - out->data);
    }
    return TRIGON_OK;
}

trigon_status charset_convert(charset_converter *converter, text_span text, text_buffer *out) {
    if (!converter->is_open && !open_converter(converter))
        return CONTEXT_FAIL(out->context, TRIGON_NO_MEMORY, "no memory is left to convert text");
    for (;;) {
        TRY(convert_run(converter, &text, out));
        if (!text.size)
            return TRIGON_OK;
        converter->was_lossy = true;
        size_t skipped = converter->encodes ? 1 : MIN(converter->charset->unit, text.size);
        while (converter->encodes && skipped < text.size && (text.data[skipped] & 0xC0) == 0x80)
            skipped++;
        text = (text_span){text.data + skipped, text.size - skipped};
        if (converter->encodes)
            TRY(convert_run(converter, &(text_span){"?", 1}, out));
        else
            text_add(out, "?");
    }
}

static text_span declared_name(const char *content_type) {
    for (const char *at = content_type; at && (at = strchr(at, ';'));) {
        at += 1 + strspn(at + 1, " \t");
        if (strncasecmp(at, "charset=", strlen("charset=")) != 0)
            continue;
        at += strlen("charset=");
        at += *at == '"';
        return (text_span){at, strcspn(at, "\"; \t")};
    }
    return (text_span){"", 0};
}

/* iconv gives slashes and commas a meaning of its own. */
static bool is_plain_name(text_span name) {
    for (size_t index = 0; index < name.size; index++)
        if (!isalnum((unsigned char)name.data[index]) && !strchr("-_.", name.data[index]))
            return false;
    return name.size <= LIMIT_CHARSET_BYTES;
}

/* Rows are found before they are converted, so a charset is of use only if its line end is one code unit of
 * ASCII's value. */
static trigon_status measure_unit(trigon_context *context, text_charset *charset) {
    TRY(lane_allow_wait(context)); /* iconv may load a module */
    SCOPED_BY(charset_close) charset_converter encoder = {charset, .encodes = true};
    SCOPED text_buffer line_end = {.context = context};
    if (open_converter(&encoder))
        TRY(charset_convert(&encoder, text_of("\n"), &line_end));
    charset->unit = line_end.size;
    charset->is_big_endian = line_end.size && !line_end.data[0];
    if (!line_end.size || line_end.size > 4 || charset_unit_at(charset, line_end.data) != '\n')
        *charset = (text_charset){.unit = 1, .is_unknown = true};
    return TRIGON_OK;
}

const text_charset charset_utf8 = {.unit = 1};

const text_charset *charset_utf8_of(text_span file) {
    size_t size = marked->charset.mark_size;
    return file.size >= size && memcmp(file.data, marked->mark, size) == 0 ? &marked->charset : &charset_utf8;
}

trigon_status charset_find(trigon_context *context, text_span file, const char *content_type,
                           text_charset *charset) {
    for (size_t index = 0; index < sizeof marked / sizeof *marked; index++) {
        *charset = marked[index].charset;
        if (file.size >= charset->mark_size && memcmp(file.data, marked[index].mark, charset->mark_size) == 0)
            return *charset->name ? lane_allow_wait(context) : TRIGON_OK;
    }
    text_span name = declared_name(content_type);
    *charset = (text_charset){.unit = 1, .is_unknown = !is_plain_name(name)};
    if (charset->is_unknown || !name.size || (name.size == 5 && strncasecmp(name.data, "utf-8", 5) == 0))
        return TRIGON_OK;
    memcpy(charset->name, name.data, name.size);
    return measure_unit(context, charset);
}

const char *charset_line_end(const text_charset *charset, const char *at, const char *end) {
    if (charset->unit == 1) {
        while ((at += strcspn(at, "\r\n")) < end && !*at)
            at++;
    } else {
        for (uint32_t code; at < end && (code = charset_unit_at(charset, at)) != '\r' && code != '\n';)
            at += charset->unit;
    }
    return at < end ? at : end;
}

size_t charset_line_of(const text_charset *charset, const char *text, const char *at) {
    size_t line = 1;
    while ((text = charset_line_end(charset, text, at)) < at) {
        line +=
            charset_unit_at(charset, text) == '\n' || charset_unit_at(charset, text + charset->unit) != '\n';
        text += charset->unit;
    }
    return line;
}

line_excerpt charset_excerpt(trigon_context *context, const text_charset *charset, const char *at,
                             const char *end) {
    text_span line = text_between(at, charset_line_end(charset, at, end));
    line.size = MIN(line.size, EXCERPT_SOURCE_BYTES);
    SCOPED_BY(charset_close) charset_converter decoder = {.charset = charset};
    SCOPED text_buffer decoded = {.context = context};
    if (*charset->name && charset_convert(&decoder, line, &decoded) == TRIGON_OK)
        line = (text_span){decoded.data, decoded.size};
    line_excerpt excerpt;
    (void)snprintf(excerpt.text, sizeof excerpt.text, "%.*s", TEXT_QUOTED(line));
    return excerpt;
}

bool text_is_ascii(text_span text) {
    unsigned char bits = 0;
    for (size_t index = 0; index < text.size; index++)
        bits |= (unsigned char)text.data[index];
    return bits < 0x80;
}

bool text_is_utf8(text_span text) {
    if (text_is_ascii(text))
        return true;
    for (const char *at = text.data, *end = at + text.size; at < end;) {
        size_t size = end - at >= 16 && text_is_ascii((text_span){at, 16}) ? 16 : text_character_size(at);
        if (!size)
            return false;
        at += size;
    }
    return true;
}
