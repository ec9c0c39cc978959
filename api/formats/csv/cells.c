#include "api/formats/csv/cells.h"
#include "api/base/number.h"
#include "api/formats/csv/numbers.h"

#include <csv.h>

static bool is_negative_number(text_span text) {
    const char *point = memchr(text.data, '.', text.size), *end = text.data + text.size;
    if (*text.data != '-' || !point)
        return cell_is_whole(text);
    return cell_is_whole(text_between(text.data, point)) && cell_is_whole(text_between(point + 1, end)) &&
           point[1] != '-';
}

/* Some spreadsheets skip leading space, and some take the full-width signs too. */
static bool starts_formula(text_span text) {
    static const char *const signs[] = {"=", "+", "-", "@", "\uFF1D", "\uFF0B", "\uFF0D", "\uFF20"};
    size_t first = 0;
    while (first < text.size && (unsigned char)text.data[first] <= ' ')
        first++;
    for (size_t index = 0; index < sizeof signs / sizeof *signs; index++) {
        size_t size = strlen(signs[index]);
        if (text.size - first >= size && memcmp(text.data + first, signs[index], size) == 0)
            return !is_negative_number(text);
    }
    return text.size && (*text.data == '\t' || *text.data == '\r');
}

/* An import may split at several separators at once, so all the common ones are quoted. */
static bool needs_quotes(text_span text, char separator) {
    for (size_t index = 0; index < text.size; index++)
        if (text.data[index] == separator || strchr("\"\r\n,;\t", text.data[index]))
            return true;
    return text.size && (*text.data == ' ' || text.data[text.size - 1] == ' ');
}

void cell_write_text(text_buffer *out, cell_style style, text_span text) {
    char *at = text_reserve(out, 2 * text.size + 4);
    if (!at)
        return;
    *at++ = style.separator;
    bool guarded = !style.keeps_formulas && starts_formula(text),
         quoted = needs_quotes(text, style.separator);
    size_t size = text.size;
    if (quoted)
        size = csv_write(at + guarded, 2 * text.size + 2, text.data, text.size);
    else
        memcpy(at + guarded, text.data, text.size);
    if (guarded) {
        at[0] = '"';
        at[quoted] = '\'';
    }
    out->size += 1 + guarded + size;
}

void cell_write_number(text_buffer *out, cell_style style, text_span number) {
    char *at = text_reserve(out, number.size + 3);
    if (!at)
        return;
    const char *point = memchr(number.data, '.', number.size);
    bool quoted = point && style.decimal_mark == style.separator;
    at[0] = style.separator;
    at[1] = at[number.size + 2] = '"';
    char *digits = memcpy(at + 1 + quoted, number.data, number.size);
    if (point)
        digits[point - number.data] = style.decimal_mark;
    out->size += 1 + number.size + (quoted ? 2 : 0);
}

void cell_write_double(text_buffer *out, cell_style style, double number) {
    char digits[NUMBER_MAX_BYTES];
    cell_write_number(out, style, text_between(digits, number_format(digits, number)));
}

void cell_write_empty(text_buffer *out, cell_style style, size_t count) {
    char *at = count ? text_reserve(out, count) : NULL;
    if (at) {
        memset(at, style.separator, count);
        out->size += count;
    }
}
