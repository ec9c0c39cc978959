#include "api/base/text.h"
#include "api/base/number.h"

#include <math.h>

size_t text_character_size(const char *at) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)at;
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4)
        return 0;
    size_t size = 2U + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    uint32_t code = bytes[0] & (0x7FU >> size);
    for (size_t index = 1; index < size; index++) {
        if ((bytes[index] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (bytes[index] & 0x3FU);
    }
    bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code < least[size] || code > 0x10FFFF || surrogate ? 0 : size;
}

void text_replace_bad_utf8(char *text) {
    while (*text) {
        size_t size = text_character_size(text);
        if (size == 0)
            *text = '?';
        text += size;
    }
}

char *text_reserve(text_buffer *text, size_t bytes) {
    if (text->status == TRIGON_OK && (!text->data || bytes > text->capacity - text->size))
        text->status = vector_grow(text->context, &text->data, &text->capacity, text->size + bytes + 128, 1);
    return text->status == TRIGON_OK ? text->data + text->size : NULL;
}

void text_trim(text_buffer *text, size_t spare) {
    if (text->status == TRIGON_OK)
        text->status = vector_fit(text->context, &text->data, &text->capacity, text->size + spare, 1);
}

void text_add_span(text_buffer *text, text_span span) {
    char *out = text_reserve(text, span.size);
    if (out && span.size) {
        memcpy(out, span.data, span.size);
        text->size += span.size;
    }
}

void text_add_integer(text_buffer *text, size_t value) {
    char digits[20];
    char *end = digits + sizeof digits;
    char *first = end;
    do {
        *--first = (char)('0' + value % 10);
        value /= 10;
    } while (value);
    text_add_span(text, text_between(first, end));
}

void text_add_number(text_buffer *text, double value) {
    char *out = text_reserve(text, NUMBER_MAX_BYTES);
    if (out)
        text->size = (size_t)(number_format(out, value) - text->data);
}

void text_add_number_or_null(text_buffer *text, double value) {
    if (isfinite(value))
        text_add_number(text, value);
    else
        text_add(text, "null");
}

trigon_status text_seal(text_buffer *text, size_t padding) {
    text_trim(text, padding);
    if (text->status == TRIGON_OK)
        memset(text->data + text->size, 0, padding);
    return text->status;
}
