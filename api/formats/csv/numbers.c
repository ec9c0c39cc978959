#include "api/formats/csv/numbers.h"
#include "api/formats/json/decimal.h"
#include "api/limits.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

#define MINUS_SIGN "\xE2\x88\x92"

static bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

static const char *skip_digits(const char *at) {
    while (is_digit(*at))
        at++;
    return at;
}

static bool means_empty(const char *text) {
    static const char *const words[] = {"", "NA", "NaN", "null", "\\N"};
    for (size_t index = 0; index < sizeof words / sizeof *words; index++)
        if (strcasecmp(text, words[index]) == 0)
            return true;
    return false;
}

/* The end of a whole part in groups of three, as in 1,234,567; or NULL if it is not so written. */
static const char *skip_groups(const char *begin, const char *first_mark) {
    if (first_mark == begin || first_mark - begin > 3 || *begin == '0' || !*first_mark ||
        !strchr(".,' ", *first_mark))
        return NULL;
    const char *at = first_mark;
    for (; *at == *first_mark; at += 4)
        if (skip_digits(at + 1) != at + 4)
            return NULL;
    return !*at || *at == '.' || *at == ',' ? at : NULL;
}

static char other_mark(char mark) {
    return (char)(mark == '.' ? ',' : mark == ',' ? '.' : 0);
}

/* Rewrites an unsigned number as C writes it, in place, and returns where it then begins; or NULL. */
static char *make_plain(char *begin, char mark, cell_number *number) {
    char *at = begin + (skip_digits(begin) - begin);
    const char *grouped_end = *at == mark ? NULL : skip_groups(begin, at);
    number->doubtful = grouped_end == at + 4 && !*grouped_end && !mark && other_mark(*at);
    if (grouped_end && !number->doubtful) {
        char group = *at;
        number->mark = other_mark(group);
        char *kept = at = begin + (grouped_end - begin);
        for (const char *from = grouped_end; from > begin;)
            if (*--from != group)
                *--kept = *from;
        begin = kept;
    }
    if (*at == '.' || *at == ',') {
        if (mark && *at != mark)
            return NULL;
        number->mark = *at;
        *at = '.';
    }
    return begin;
}

/* Copies a cell, with a plain space for each no-break space, wide or narrow. Returns the size written. */
static size_t copy_plain_spaces(text_span cell, char *out) {
    size_t size = 0;
    for (const char *at = cell.data, *end = at + cell.size; at < end;) {
        size_t space = end - at >= 2 && memcmp(at, "\u00A0", 2) == 0   ? 2
                       : end - at >= 3 && memcmp(at, "\u202F", 3) == 0 ? 3
                                                                       : 0;
        out[size++] = (char)(space ? ' ' : *at);
        at += space ? space : 1;
    }
    return size;
}

static bool read_any_style(text_span cell, char mark, cell_number *number) {
    char text[LIMIT_CSV_NUMBER_BYTES + 16]; /* decimal_read looks ahead */
    *number = (cell_number){.value = NAN};
    cell.size = copy_plain_spaces(cell, text);
    char *end = memset(text + cell.size, 0, 16);
    size_t sign = memcmp(text, MINUS_SIGN, 3) == 0 ? 3 : *text == '-' || *text == '+';
    bool negative = sign && *text != '+';
    char *begin = text + sign;
    if (!is_digit(*begin) && *begin != '.' && *begin != ',')
        return strlen(text) == cell.size && means_empty(text);
    begin = make_plain(begin, mark, number);
    if (!begin ||
        (decimal_read(begin, &number->value) != end && number_parse(begin, end, &number->value) != end))
        return false;
    number->value = negative ? -number->value : number->value;
    return true;
}

/* Most cells are JSON numbers that leave no doubt, and are read where they lie. */
bool cell_read_number(text_span cell, char mark, cell_number *number) {
    const char *end = cell.data + cell.size;
    if (cell.size > LIMIT_CSV_NUMBER_BYTES)
        return false;
    if (mark == ',' || (cell.size > 4 && end[-4] == '.') || decimal_read(cell.data, &number->value) != end)
        return read_any_style(cell, mark, number);
    number->mark = memchr(cell.data, '.', cell.size) ? '.' : 0;
    number->doubtful = number->is_angle = number->has_hemisphere = false;
    return true;
}

bool cell_is_placeholder(text_span cell) {
    char letters[sizeof "null"] = "";
    for (size_t at = 0, count = 0; at < cell.size; at++) {
        unsigned char byte = (unsigned char)cell.data[at];
        if (isdigit(byte) || byte >= 0x80 || (isalpha(byte) && count + 1 == sizeof letters))
            return false;
        if (isalpha(byte))
            letters[count++] = (char)byte;
    }
    return means_empty(letters) || strcasecmp(letters, "None") == 0;
}

bool cell_is_whole(text_span cell) {
    size_t first = cell.size && *cell.data == '-', at = first;
    while (at < cell.size && is_digit(cell.data[at]))
        at++;
    return at == cell.size && at > first;
}
