#include "api/formats/csv/angles.h"
#include "api/formats/csv/names.h"
#include "api/limits.h"

#include <ctype.h>

#define PARTS 3 /* degrees, minutes and seconds */

/* The signs after each part, with those that keyboards and word processors put in their place. The single
 * bytes over 127 are Windows-1252's, for a file that declares no charset. */
static const char *const signs[PARTS][9] = {
    {"\u00B0", "\u00BA", "\u02DA", "\xB0", "\xBA", "deg", "d"},
    {"'", "\u2032", "\u2019", "\u00B4", "\x92", "m"},
    {"\"", "''", "\u2033", "\u201D", "\u2019\u2019", "\u2032\u2032", "\x94"},
};

static bool take(text_span *text, const char *prefix) {
    size_t size = strlen(prefix);
    if (text->size < size || memcmp(text->data, prefix, size) != 0)
        return false;
    *text = (text_span){text->data + size, text->size - size};
    return true;
}

static void skip_space(text_span *text) {
    while (take(text, " ") || take(text, "\u00A0"))
        continue;
}

/* Returns the sign that was taken, or NULL. */
static const char *take_sign(text_span *text, size_t part) {
    for (const char *const *sign = signs[part]; *sign; sign++)
        if (take(text, *sign))
            return *sign;
    return NULL;
}

static char take_hemisphere(text_span *text) {
    char letter = (char)(text->size ? toupper((unsigned char)*text->data) : 0);
    if (!letter || !strchr("NSEW", letter))
        return 0;
    *text = (text_span){text->data + 1, text->size - 1};
    skip_space(text);
    return letter;
}

static bool begins_with_digit(text_span text) {
    return text.size && isdigit((unsigned char)*text.data);
}

/* Takes digits and their decimal mark. No part of an angle has thousands. */
static bool take_part(text_span *text, char mark, cell_number *part) {
    size_t size = 0;
    char found = 0;
    for (; size < text->size; size++) {
        if (!found && (text->data[size] == '.' || text->data[size] == ','))
            found = text->data[size];
        else if (!isdigit((unsigned char)text->data[size]))
            break;
    }
    if ((mark && found && found != mark) || !cell_read_number((text_span){text->data, size}, found, part))
        return false;
    *text = (text_span){text->data + size, text->size - size};
    return true;
}

/* Takes up to three parts, of which only the last may have decimals. Sets `is_angle` if one has its sign. */
static bool take_parts(text_span *text, char mark, cell_number *number) {
    double sum = 0, scale = 1;
    size_t count = 0;
    for (bool is_lettered = false; count < PARTS && !number->mark && begins_with_digit(*text); count++) {
        cell_number part;
        if (!take_part(text, mark, &part) || (count && part.value > 60))
            return false;
        sum = sum * 60 + part.value;
        scale *= count ? 60 : 1;
        number->mark = part.mark;
        skip_space(text);
        const char *sign = take_sign(text, count);
        number->is_angle |= sign != NULL;
        if (!sign && count == PARTS - 1 && is_lettered)
            take(text, "s"); /* seconds in 4d50m24s, and not south */
        else if (!sign && text->size > 1 && isdigit((unsigned char)text->data[1]) && !take(text, ":"))
            take(text, "-");
        is_lettered = sign && *sign == 'm';
        skip_space(text);
    }
    number->value = sum / scale;
    return count > 0;
}

bool angle_read(text_span cell, char mark, bool is_expected, cell_number *number, size_t *axis) {
    if (cell.size > LIMIT_CSV_NUMBER_BYTES)
        return false;
    *number = (cell_number){0};
    char hemisphere = take_hemisphere(&cell);
    bool has_plus = take(&cell, "+"), has_minus = !has_plus && (take(&cell, "-") || take(&cell, "\u2212"));
    if (!take_parts(&cell, mark, number))
        return false;
    if (!hemisphere)
        hemisphere = take_hemisphere(&cell);
    bool is_negative = hemisphere ? hemisphere == 'S' || hemisphere == 'W' : has_minus;
    if (cell.size || number->value > 360 || (is_negative ? has_plus : has_minus) ||
        !(hemisphere || number->is_angle || is_expected))
        return false;
    if (hemisphere)
        *axis = hemisphere == 'N' || hemisphere == 'S' ? AXIS_Y : AXIS_X;
    number->value = is_negative ? -number->value : number->value;
    number->is_angle = true;
    number->has_hemisphere = hemisphere != 0;
    return true;
}
