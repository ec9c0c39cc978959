#include "api/formats/import/csv_types.h"
#include "api/formats/csv/numbers.h"
#include "api/formats/json/decimal.h"
#include "api/limits.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

#define PLAIN_BYTES (LIMIT_CSV_NUMBER_BYTES + 16) /* decimal_read looks ahead */

enum {
    MARK_POINT = 1,
    MARK_COMMA = 2,
    MARK_BOTH = MARK_POINT | MARK_COMMA
};

static bool is_word(text_span cell, const char *word) {
    return cell.size == strlen(word) && strncasecmp(cell.data, word, cell.size) == 0;
}

static bool has_byte(text_span cell, char byte) {
    return memchr(cell.data, byte, cell.size) != NULL;
}

static bool has_digit(text_span cell) {
    for (size_t index = 0; index < cell.size; index++)
        if (isdigit((unsigned char)cell.data[index]))
            return true;
    return false;
}

/* Whether it only says that there is no value: a dash, a spreadsheet's error, or a usual word for that in any
 * punctuation, as N/A, n.a. and <NA> are. */
static bool is_placeholder(text_span cell) {
    static const char *const words[] = {"",     "na",   "nan", "nv",     "nil",
                                        "null", "none", "\\n", "\u2013", "\u2014"};
    char last = cell.data[cell.size - 1], letters[sizeof "null"];
    if (*cell.data == '#' && (last == '!' || last == '?'))
        return true;
    size_t size = 0;
    for (size_t index = 0; index < cell.size && size < sizeof letters; index++)
        if (!has_byte(text_of("-.?/#<>() "), cell.data[index]))
            letters[size++] = cell.data[index];
    for (size_t index = 0; index < sizeof words / sizeof *words; index++)
        if (is_word((text_span){letters, size}, words[index]))
            return true;
    return false;
}

/* The cell as a JSON number, which may be in `plain`; or nothing. What JSON would not write so is a code, as
 * 01234 and +4930 are. */
static text_span as_number(text_span cell, char mark, char plain[PLAIN_BYTES]) {
    if (decimal_read(cell.data, NULL) == cell.data + cell.size && (mark == '.' || !has_byte(cell, '.')))
        return cell;
    cell_number number;
    if (!cell_read_number(cell, mark, &number) || isnan(number.value) || *cell.data == '+')
        return (text_span){0};
    char *end = memset(plain, 0, PLAIN_BYTES);
    if (signbit(number.value))
        *end++ = '-';
    const char *first = end;
    for (const char *at = cell.data; at < cell.data + cell.size; at++) {
        if (*at == mark && end == first)
            *end++ = '0';
        if (*at == mark)
            *end++ = '.';
        else if (isalnum((unsigned char)*at) || (*at == '-' && end > first))
            *end++ = *at;
    }
    return decimal_read(plain, NULL) == end ? text_between(plain, end) : (text_span){0};
}

void column_survey_add(column_survey *survey, text_span cell) {
    survey->is_filled |= cell.size > 0;
    if (cell.size == 0 || survey->has_code)
        return;
    char plain[PLAIN_BYTES];
    unsigned marks = 0;
    if (!(survey->ruled_out & MARK_POINT) && as_number(cell, '.', plain).data)
        marks |= MARK_POINT;
    if (!(survey->ruled_out & MARK_COMMA) && as_number(cell, ',', plain).data)
        marks |= MARK_COMMA;
    if (marks) {
        survey->numbers++;
        survey->ruled_out |= MARK_BOTH & ~marks;
        survey->shown |= (has_byte(cell, '.') ? MARK_POINT : 0U) | (has_byte(cell, ',') ? MARK_COMMA : 0U);
    } else if (is_word(cell, "true") || is_word(cell, "false")) {
        survey->booleans++;
    } else if (!is_placeholder(cell)) {
        survey->has_code = has_digit(cell);
        survey->words += !survey->has_code;
    }
}

static bool has_only_numbers(const column_survey *survey) {
    return survey->numbers && !survey->booleans && !survey->words && !survey->has_code;
}

void file_marks_add(file_marks *marks, const column_survey *survey) {
    if (has_only_numbers(survey) && survey->ruled_out)
        marks->shown |= survey->shown & ~survey->ruled_out;
}

static char mark_of(unsigned marks) {
    return (char)(marks == MARK_POINT ? '.' : marks == MARK_COMMA ? ',' : 0);
}

/* The decimal mark of a column of numbers, or 0 if it cannot be told or goes against the file's. */
static char choose_mark(const column_survey *survey, const file_marks *marks) {
    char of_file = (char)(marks->mark ? marks->mark : mark_of(marks->shown));
    char usual = marks->separator == ';' ? ',' : '.', own = mark_of(MARK_BOTH & ~survey->ruled_out);
    if (own) {
        /* Between commas, "1,2" is likelier a list than a number in a file that shows no decimal comma. */
        bool is_free = !of_file && marks->separator != ',';
        return (char)(own == of_file || (own == usual && !marks->is_given) || is_free ? own : 0);
    }
    if (of_file)
        return of_file;
    return !survey->shown || (survey->shown == MARK_POINT && usual == '.') ? '.' : '\0';
}

column_type column_type_of(const column_survey *survey, const file_marks *marks) {
    if (has_only_numbers(survey)) {
        char mark = choose_mark(survey, marks);
        return (column_type){mark ? COLUMN_OF_NUMBERS : COLUMN_OF_TEXT, mark, .is_unclear = !mark};
    }
    if (survey->booleans && !survey->numbers && !survey->words && !survey->has_code)
        return (column_type){.kind = COLUMN_OF_BOOLEANS};
    return (column_type){.has_stray_words =
                             !survey->has_code && survey->numbers > survey->words + survey->booleans};
}

void column_write_value(text_buffer *out, column_type type, text_span cell) {
    char plain[PLAIN_BYTES];
    if (type.kind == COLUMN_OF_BOOLEANS) {
        text_add(out, is_word(cell, "true") ? "true" : is_word(cell, "false") ? "false" : "null");
        return;
    }
    text_span number = as_number(cell, type.mark, plain);
    text_add_span(out, number.data ? number : text_of("null"));
}
