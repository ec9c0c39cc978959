#include "api/formats/csv/coordinates.h"
#include "api/formats/csv/angles.h"
#include "api/formats/csv/rows.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

#define WKB_POINT 1
#define EWKB_HAS_SRID 0x20000000U
#define EWKB_FLAGS 0xE0000000U

/* Digits of other scripts are not read, but neither is a number in them taken for a word. */
static bool begins_with_digit(text_span text) {
    static const char *const zeros[] = {"0", "\uFF10", "\u0660", "\u06F0", "\u0966", "\u09E6", "\u0E50"};
    for (size_t index = 0; index < sizeof zeros / sizeof *zeros; index++) {
        size_t last = strlen(zeros[index]) - 1;
        if (text.size > last && memcmp(text.data, zeros[index], last) == 0 &&
            (unsigned char)(text.data[last] - zeros[index][last]) < 10)
            return true;
    }
    return false;
}

/* A spreadsheet's #DIV/0! has a digit, but is a word like its other errors. */
static bool is_word(text_span cell) {
    if (cell.size > 1 && cell.data[0] == '#' && cell.data[cell.size - 1] == '!')
        return true;
    for (size_t index = 0; index < cell.size; index++)
        if (begins_with_digit((text_span){cell.data + index, cell.size - index}))
            return false;
    return true;
}

cell_kind cell_read_coordinate(text_span cell, size_t axis, char mark, bool is_named_degrees,
                               cell_number *number) {
    if (cell_read_number(cell, mark, number))
        return CELL_READ;
    size_t found_axis = axis;
    if (angle_read(cell, mark, is_named_degrees, number, &found_axis))
        return found_axis == axis ? CELL_READ : CELL_OTHER_AXIS;
    *number = (cell_number){.value = NAN};
    return is_word(cell) ? CELL_WORD : CELL_UNREADABLE;
}

static bool take_word(text_span *text, const char *word) {
    size_t size = strlen(word);
    if (text->size < size || strncasecmp(text->data, word, size) != 0)
        return false;
    *text = cell_trim((text_span){text->data + size, text->size - size});
    return true;
}

static bool strip_brackets(text_span *text, char open, char close) {
    if (text->size < 2 || text->data[0] != open || text->data[text->size - 1] != close)
        return false;
    *text = cell_trim((text_span){text->data + 1, text->size - 2});
    return true;
}

/* [SRID=n;]POINT [Z][M] (x y [z [m]]) */
static bool read_wkt(text_span cell, cell_number numbers[AXIS_COUNT]) {
    const char *end = cell.data + cell.size, *semicolon = memchr(cell.data, ';', cell.size);
    if (semicolon && take_word(&cell, "SRID="))
        cell = cell_trim(text_between(semicolon + 1, end));
    if (!take_word(&cell, "POINT"))
        return false;
    take_word(&cell, "Z");
    take_word(&cell, "M");
    numbers[AXIS_X] = numbers[AXIS_Y] = (cell_number){.value = NAN};
    if (take_word(&cell, "EMPTY"))
        return !cell.size;
    if (!strip_brackets(&cell, '(', ')'))
        return false;
    size_t count = 0;
    for (cell_number unused; cell.size; count++) {
        const char *space = memchr(cell.data, ' ', cell.size);
        text_span word = space ? text_between(cell.data, space) : cell;
        cell_number *number = count < AXIS_COUNT ? &numbers[count] : &unused;
        if (memchr(word.data, ',', word.size) || !cell_read_number(word, '.', number))
            return false;
        number->mark = 0; /* WKT says nothing of the file's own mark */
        cell = cell_trim((text_span){cell.data + word.size, cell.size - word.size});
    }
    return count >= 2 && count <= 4;
}

static uint64_t hex_integer(const char *at, size_t bytes, bool is_little_endian) {
    uint64_t value = 0;
    for (size_t index = 0; index < 2 * bytes; index++) {
        char digit = at[is_little_endian ? (2 * bytes - 1 - index) ^ 1 : index];
        value = value << 4 | (uint64_t)(digit <= '9' ? digit - '0' : (digit | 0x20) - 'a' + 10);
    }
    return value;
}

/* In digits: 2 of byte order, 8 of type, perhaps 8 of SRID, and 16 for each of two to four coordinates. */
static bool read_wkb(text_span cell, cell_number numbers[AXIS_COUNT]) {
    if (cell.size < 42 || cell.size > 82 || cell.data[0] != '0' || (cell.data[1] | 1) != '1')
        return false;
    for (size_t index = 0; index < cell.size; index++)
        if (!isxdigit((unsigned char)cell.data[index]))
            return false;
    bool is_little_endian = cell.data[1] == '1';
    uint64_t type = hex_integer(cell.data + 2, 4, is_little_endian);
    size_t start = type & EWKB_HAS_SRID ? 18 : 10;
    if ((type & ~EWKB_FLAGS) % 1000 != WKB_POINT || (cell.size - start) % 16 != 0)
        return false;
    for (size_t axis = 0; axis < AXIS_COUNT; axis++) {
        uint64_t bits = hex_integer(cell.data + start + 16 * axis, 8, is_little_endian);
        numbers[axis] = (cell_number){0};
        memcpy(&numbers[axis].value, &bits, sizeof bits);
    }
    return true;
}

static bool read_half(const char *begin, const char *end, size_t axis, char mark, cell_number *number) {
    return cell_read_coordinate(cell_trim(text_between(begin, end)), axis, mark, false, number) ==
               CELL_READ &&
           !isnan(number->value);
}

/* Commas and spaces also occur inside coordinates, so the surest divider that gives two of them is taken, and
 * must do so in one way only. */
static bool read_pair(text_span cell, size_t first_axis, char mark, cell_number numbers[AXIS_COUNT]) {
    static const char *const dividers[] = {";", "/", "|", ", ", ",", " "};
    if (!strip_brackets(&cell, '(', ')'))
        strip_brackets(&cell, '[', ']');
    const char *end = cell.data + cell.size;
    size_t ways = 0;
    for (size_t index = 0; index < sizeof dividers / sizeof *dividers && !ways; index++) {
        size_t size = strlen(dividers[index]);
        for (const char *at = cell.data; (at = memmem(at, (size_t)(end - at), dividers[index], size)); at++) {
            cell_number halves[AXIS_COUNT];
            if ((*at == ' ' && at[1] == ' ') ||
                !read_half(cell.data, at, first_axis, mark, &halves[first_axis]) ||
                !read_half(at + size, end, 1 - first_axis, mark, &halves[1 - first_axis]))
                continue;
            memcpy(numbers, halves, sizeof halves);
            ways++;
        }
    }
    return ways == 1;
}

cell_kind cell_read_point(text_span cell, size_t first_axis, char mark, cell_number numbers[AXIS_COUNT]) {
    if (cell.size <= LIMIT_CSV_POINT_BYTES &&
        (read_wkt(cell, numbers) || read_wkb(cell, numbers) ||
         (first_axis < AXIS_COUNT && read_pair(cell, first_axis, mark, numbers))))
        return CELL_READ;
    bool is_empty = cell_read_number(cell, mark, numbers) && isnan(numbers->value);
    numbers[AXIS_X] = numbers[AXIS_Y] = (cell_number){.value = NAN};
    return is_empty ? CELL_READ : is_word(cell) ? CELL_WORD : CELL_UNREADABLE;
}
