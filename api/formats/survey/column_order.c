#include "api/formats/survey/column_order.h"
#include "api/formats/csv/numbers.h"

#include <ctype.h>
#include <math.h>

/* Of two that suit as many rows, the first is taken. A comma comes last, since it may mark decimals. */
#define SEPARATORS ";\t| ,"
#define SAMPLE_LINES (LIMIT_CSV_HEADER_LINES + LIMIT_CSV_SAMPLE_ROWS)
#define ANY_COLUMN UINT64_MAX

enum {
    AXIS_Z = AXIS_COUNT
};

/* The first lines of a file, split by one separator. A row is a line with `needed` numbers in `wanted`. */
typedef struct {
    uint64_t wanted; /* a bit for each column */
    size_t needed;
    char separator, mark;
    size_t numbers; /* in the line that is being read */
    size_t rows, width;
    bool is_ragged;
    bool has_names;  /* a line above the first row is as wide as it */
    text_span first; /* row */
    /* Of the first line that lacks at most one number. It is no title, but a row with a fault. */
    const char *start;
} line_tally;

static void count_number(void *data, size_t column, text_span cell) {
    line_tally *tally = data;
    cell_number number;
    cell = cell_trim(cell);
    tally->numbers += column < LIMIT_COLUMN_LETTERS && tally->wanted >> column & 1 && cell.size > 0 &&
                      cell.data[0] != ',' && cell.data[cell.size - 1] != ',' &&
                      cell_read_number(cell, tally->mark, &number) && !isnan(number.value);
}

static trigon_status tally_lines(trigon_context *context, text_span file, line_tally *tally) {
    const char *at = file.data + (memcmp(file.data, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
    const char *end = file.data + file.size;
    size_t width_above = 0;
    for (size_t count = 0; count < SAMPLE_LINES && (at += strspn(at, "\r\n")) < end; count++) {
        text_span line = text_between(at, charset_line_end(&charset_utf8, at, end));
        at += line.size;
        if (line.size > LIMIT_CSV_HEADER_BYTES || line_is_comment(line.data))
            continue;
        SCOPED_BY(rows_close)
        row_reader reader = rows_open(context, &charset_utf8, line, tally->separator, count_number, tally);
        tally->numbers = 0;
        trigon_status status = rows_next(&reader);
        if (status != REFUSAL_STATUS(PROBLEM_MALFORMED_CSV)) /* a title may have a stray quote */
            TRY(status);
        if (!tally->start && tally->numbers + 1 >= tally->needed)
            tally->start = line.data;
        if (tally->numbers < tally->needed) {
            width_above = reader.filled ? reader.filled : width_above;
        } else if (tally->rows++ == 0) {
            tally->first = line;
            tally->width = reader.cells;
            tally->has_names = width_above == reader.filled;
        } else {
            tally->is_ragged |= reader.cells != tally->width;
        }
        tally->is_ragged |=
            tally->numbers + 1 == tally->needed && tally->rows && reader.cells != tally->width;
    }
    return TRIGON_OK;
}

/* Two tabs in a row are an empty cell if all rows are then as wide. Otherwise they line up the columns. */
static trigon_status find_separator(trigon_context *context, text_span file, line_tally *best) {
    const line_tally asked = *best;
    for (const char *separator = SEPARATORS; *separator; separator++) {
        line_tally tried = asked;
        tried.separator = *separator;
        TRY(tally_lines(context, file, &tried));
        if (tried.rows > best->rows && !(*separator == ' ' && best->separator == '\t' && !best->is_ragged))
            *best = tried;
    }
    return TRIGON_OK;
}

static trigon_status read_letters(trigon_context *context, const char *letters, size_t columns[3]) {
    static const char *const axes[] = {"EX", "NY", "ZH"};
    bool is_valid = strlen(letters) <= LIMIT_COLUMN_LETTERS;
    columns[AXIS_X] = columns[AXIS_Y] = columns[AXIS_Z] = TRIGON_NONE;
    for (size_t column = 0; letters[column]; column++) {
        int letter = toupper((unsigned char)letters[column]);
        bool is_known = letter == 'P' || letter == 'D';
        for (size_t axis = 0; axis <= AXIS_Z; axis++)
            if (strchr(axes[axis], letter) && columns[axis] == TRIGON_NONE) {
                columns[axis] = column;
                is_known = true;
            }
        is_valid &= is_known;
    }
    if (is_valid && columns[AXIS_X] != TRIGON_NONE && columns[AXIS_Y] != TRIGON_NONE)
        return TRIGON_OK;
    return REFUSE(
        context, PROBLEM_BAD_OPTION, NULL,
        "`columns` is up to %d letters, as in PNEZD: one E or X, one N or Y, at most one Z or H, and "
        "P or D for each other column; not `%.40s`",
        LIMIT_COLUMN_LETTERS, letters);
}

trigon_status column_order_apply(trigon_context *context, text_span file, const char *letters, char mark,
                                 table_header *header) {
    size_t columns[3], width = strlen(letters);
    TRY(read_letters(context, letters, columns));
    TRY(header_check_form(context, &charset_utf8, file));
    line_tally tally = {.mark = mark};
    for (size_t axis = 0; axis <= AXIS_Z && columns[axis] != TRIGON_NONE; axis++, tally.needed++)
        tally.wanted |= (uint64_t)1 << columns[axis];
    TRY(find_separator(context, file, &tally));
    if (!tally.rows)
        return REFUSE(context, PROBLEM_MALFORMED_CSV, NULL,
                      "none of the first %d lines has numbers where `columns=%s` puts the coordinates%s",
                      SAMPLE_LINES, letters, mark ? ", with the mark that `decimal` names" : "");
    *header = (table_header){tally.separator,
                             {tally.start, 0},
                             .names.text.context = context,
                             .layout = {{columns[AXIS_X], columns[AXIS_Y]}, .usual_width = tally.width},
                             .may_run_on = toupper((unsigned char)letters[width - 1]) == 'D',
                             .is_free_form = true};
    for (size_t column = 0; column < width; column++)
        cell_list_add(&header->names, column, (text_span){letters + column, 1});
    TRY(header->names.text.status);
    return VECTOR_PUSH(context, &header->others, (uint32_t)columns[AXIS_Z]);
}

trigon_status number_rows_find(trigon_context *context, text_span file, number_rows *found) {
    line_tally any = {ANY_COLUMN, .needed = 2}, triples = {ANY_COLUMN, .needed = 3, .separator = ' '};
    TRY(find_separator(context, file, &any));
    TRY(tally_lines(context, file, &triples));
    *found = (number_rows){any.rows, any.has_names, triples.rows && triples.width == 3, any.first};
    return TRIGON_OK;
}
