#include "api/formats/csv/records.h"
#include "api/formats/csv/long_rows.h"
#include "api/formats/json/short_decimal.h"

#include <ctype.h>

static void keep_first(const char **row, const char *later) {
    if (!*row)
        *row = later;
}

void evidence_merge(row_evidence *evidence, const row_evidence *later) {
    for (size_t comma = 0; comma < 2; comma++) {
        evidence->marks[comma].certain |= later->marks[comma].certain;
        keep_first(&evidence->marks[comma].doubtful_row, later->marks[comma].doubtful_row);
    }
    for (size_t axis = 0; axis < AXIS_COUNT; axis++) {
        evidence->axes[axis].has_number |= later->axes[axis].has_number;
        keep_first(&evidence->axes[axis].word_row, later->axes[axis].word_row);
        keep_first(&evidence->axes[axis].unsigned_row, later->axes[axis].unsigned_row);
        keep_first(&evidence->axes[axis].negative_row, later->axes[axis].negative_row);
    }
    degree_tally_merge(&evidence->degrees, &later->degrees);
    evidence->empty_rows += later->empty_rows;
    evidence->skipped_rows += later->skipped_rows;
    evidence->has_angles |= later->has_angles;
    evidence->has_doubtful_long_row |= later->has_doubtful_long_row;
}

static void refuse_cell(record_reader *reader, problem_code code, size_t column, text_span cell,
                        const char *fault) {
    text_span name = header_name(reader->header, column);
    if (reader->status == TRIGON_OK)
        reader->status = REFUSE(reader->rows.context, code, reader->rows.row.data,
                                "`%.*s` in column `%.*s` is %s", TEXT_QUOTED(cell), TEXT_QUOTED(name), fault);
}

static const char *describe_unreadable(const record_reader *reader) {
    const row_layout *layout = &reader->header->layout;
    if (!layout_is_one_cell(layout))
        return reader->options->decimal_mark == ',' ? "not a number, such as -2,35"
                                                    : "not a number, such as -2.35";
    return layout->first_axis == AXIS_COUNT ? "not a point, such as POINT (2.35 48.85)"
                                            : "not two coordinates in the order of that name";
}

static inline void check_coordinate(record_reader *reader, size_t axis, cell_kind kind, text_span cell) {
    size_t column = reader->header->layout.columns[axis];
    const cell_number *number = &reader->numbers[axis];
    reader->is_word[axis] = kind == CELL_WORD;
    if (kind == CELL_UNREADABLE)
        refuse_cell(reader, PROBLEM_MALFORMED_CSV, column, cell, describe_unreadable(reader));
    else if (kind == CELL_OTHER_AXIS)
        refuse_cell(reader, PROBLEM_MALFORMED_CSV, column, cell,
                    axis == AXIS_X ? "a latitude; the columns may be swapped"
                                   : "a longitude; the columns may be swapped");
    else if (fabs(number->value) > TRIGON_MAX_MAGNITUDE)
        refuse_cell(reader, PROBLEM_BAD_COORDINATE, column, cell, "over 2^120 (about 1.3e36) in magnitude");
    else if (number->is_angle && reader->options->values == VALUES_NOT_DEGREES)
        refuse_cell(reader, PROBLEM_BAD_COORDINATE, column, cell,
                    "in degrees, and the coordinate system is not");
}

static void visit_coordinates(void *data, size_t column, text_span cell) {
    record_reader *reader = data;
    const row_layout *layout = &reader->header->layout;
    if (column != layout->columns[AXIS_X] && column != layout->columns[AXIS_Y])
        return;
    size_t axis = column == layout->columns[AXIS_Y];
    cell = cell_trim(cell);
    cell_kind kind = cell_read_coordinate(cell, axis, reader->options->decimal_mark, layout->degrees,
                                          &reader->numbers[axis]);
    check_coordinate(reader, axis, kind, cell);
}

static void visit_with_hemispheres(void *data, size_t column, text_span cell) {
    record_reader *reader = data;
    visit_coordinates(data, column, cell);
    for (size_t axis = 0; axis < AXIS_COUNT; axis++) {
        cell_number *number = &reader->numbers[axis];
        if (column != reader->header->layout.columns[axis] + 1 || column >= header_width(reader->header) ||
            isnan(number->value) || !(cell = cell_trim(cell)).size)
            continue;
        int letter = cell.size == 1 ? toupper((unsigned char)*cell.data) : 0;
        if (letter == "WS"[axis])
            number->value = -fabs(number->value);
        else if (letter != "EN"[axis])
            refuse_cell(reader, PROBLEM_MALFORMED_CSV, column, cell,
                        axis == AXIS_X ? "not E or W" : "not N or S");
        number->has_hemisphere = true;
    }
}

static void visit_point(void *data, size_t column, text_span cell) {
    record_reader *reader = data;
    const row_layout *layout = &reader->header->layout;
    if (column != *layout->columns)
        return;
    cell = cell_trim(cell);
    cell_kind kind =
        cell_read_point(cell, layout->first_axis, reader->options->decimal_mark, reader->numbers);
    for (size_t axis = 0; axis < AXIS_COUNT; axis++)
        check_coordinate(reader, axis, kind, cell);
}

static void visit_with_others(void *data, size_t column, text_span cell) {
    record_reader *reader = data;
    reader->visit(data, column, cell);
    other_cells_offer(reader->others, reader->header, column, cell);
}

void records_open(trigon_context *context, const table_header *header, const table_options *options,
                  text_span text, other_cells *others, record_reader *reader) {
    const row_layout *layout = &header->layout;
    cell_visitor visit = layout_is_one_cell(layout) ? visit_point
                         : layout->has_hemispheres  ? visit_with_hemispheres
                                                    : visit_coordinates;
    *reader = (record_reader){rows_open(context, options->charset, text, header->separator,
                                        header->others.count ? visit_with_others : visit, reader),
                              rows_open(context, options->charset, text, header->separator, NULL, NULL),
                              header,
                              options,
                              others,
                              .visit = visit};
    reader->may_be_plain = visit == visit_coordinates && header->separator != ' ' &&
                           !*options->charset->name && options->decimal_mark != ',' &&
                           layout->signs[AXIS_X] == SIGN_AS_WRITTEN &&
                           layout->signs[AXIS_Y] == SIGN_AS_WRITTEN;
}

void records_close(record_reader *reader) {
    rows_close(&reader->rows);
    rows_close(&reader->long_rows);
}

static double apply_sign_rule(sign_rule rule, double value, axis_evidence *evidence, const char *row) {
    if (rule == SIGN_REVERSED)
        return -value;
    if (value != 0)
        keep_first(value < 0 ? &evidence->negative_row : &evidence->unsigned_row, row);
    return -fabs(value);
}

/* Returns the coordinate, or NaN. */
static inline double take_coordinate(record_reader *reader, size_t axis) {
    const row_layout *layout = &reader->header->layout;
    const cell_number *number = &reader->numbers[axis];
    const char *row = reader->rows.row.data;
    axis_evidence *evidence = &reader->evidence.axes[axis];
    if (isnan(number->value)) {
        if (reader->is_word[axis])
            keep_first(&evidence->word_row, row);
        return NAN;
    }
    evidence->has_number = true;
    reader->evidence.has_angles |= number->is_angle;
    evidence_add_mark(&reader->evidence, number->mark, number->doubtful && !layout->degrees, row);
    if (layout->signs[axis] == SIGN_AS_WRITTEN || number->has_hemisphere)
        return number->value;
    return apply_sign_rule(layout->signs[axis], number->value, evidence, row);
}

/* Empty cells past the header are nothing to doubt where most rows have them. */
static bool is_too_long(const record_reader *reader) {
    const row_reader *rows = &reader->rows;
    size_t width = header_width(reader->header);
    return rows->cells > width &&
           (rows->filled > width || rows->cells != reader->header->layout.usual_width ||
            reader->is_word[AXIS_X] || reader->is_word[AXIS_Y]);
}

/* A row that is too long is told as such first, since that may be why a cell is unreadable. */
static trigon_status check_row(record_reader *reader) {
    size_t width = header_width(reader->header);
    if (reader->header->others.count && !reader->header->may_run_on && reader->rows.filled > width)
        return REFUSE(
            reader->rows.context, PROBLEM_MALFORMED_CSV, reader->rows.row.data,
            "the row has %zu cells and the header %zu, so its values may be in the wrong columns; put "
            "quotes round a cell that holds `%c`",
            reader->rows.filled, width, reader->header->separator);
    if (!reader->header->is_free_form && is_too_long(reader))
        TRY(long_row_check(&reader->long_rows, &reader->rows, reader->header, reader->options,
                           &reader->evidence.has_doubtful_long_row));
    return reader->status;
}

static trigon_status read_any_row(record_reader *reader) {
    reader->numbers[AXIS_X].value = reader->numbers[AXIS_Y].value = NAN;
    reader->is_word[AXIS_X] = reader->is_word[AXIS_Y] = false;
    reader->point = (trigon_point){NAN, NAN};
    reader->status = TRIGON_OK;
    bool skips = reader->options->skips_faults;
    trigon_status status = rows_next(&reader->rows);
    if (status == TRIGON_OK)
        status = check_row(reader);
    else if (skips && status == REFUSAL_STATUS(PROBLEM_MALFORMED_CSV) && rows_recover(&reader->rows))
        reader->rows.cells = header_width(reader->header);
    else
        return status;
    if (status != TRIGON_OK) {
        reader->evidence.skipped_rows++;
        return skips && status >= REFUSAL_FIRST_STATUS ? TRIGON_OK : status;
    }
    trigon_point point = {take_coordinate(reader, AXIS_X), take_coordinate(reader, AXIS_Y)};
    if (isnan(point.x) || isnan(point.y))
        return TRIGON_OK;
    reader->point = point;
    degree_tally_add(&reader->evidence.degrees, &reader->options->area, point, reader->rows.row.data);
    return TRIGON_OK;
}

/* The first separator, quote or control byte from `at` on, eight bytes at a time. The text ends with zeros.
 */
static inline const char *find_cell_end(const char *at, char separator) {
    const uint64_t ones = 0x0101010101010101U;
    for (;; at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, at, sizeof word);
        uint64_t separators = word ^ ones * (unsigned char)separator, quotes = word ^ ones * '"';
        uint64_t found =
            ((separators - ones) & ~separators) | ((quotes - ones) & ~quotes) | ((word - ones * ' ') & ~word);
        if (found & ones << 7)
            return at + __builtin_ctzll(found & ones << 7) / 8;
    }
}

/* Returns the end of a coordinate that is a JSON number, or NULL. Until a row has shown that `.` marks
 * decimals, a number with one is left to the general way, which gathers that evidence. */
static inline const char *read_plain_number(const char *cell, const char *end, bool takes_points,
                                            double *value) {
    const char *stop = end - cell >= SHORT_DECIMAL_BYTES ? short_decimal_read(cell, value) : NULL;
    if (!stop || (*stop | 0x20) == 'e') {
        stop = decimal_read(cell, value);
        if (!stop || stop - cell > LIMIT_CSV_NUMBER_BYTES || !(fabs(*value) <= TRIGON_MAX_MAGNITUDE))
            return NULL;
    }
    return takes_points || !memchr(cell, '.', (size_t)(stop - cell)) ? stop : NULL;
}

/* What the loop over plain rows needs, copied so that its stores do not make it read them again. */
typedef struct plain_form {
    size_t x, y, last; /* columns */
    const char *end;
    char separator;
    bool takes_points, has_others;
} plain_form;

static inline plain_form plain_form_of(const record_reader *reader) {
    const table_header *header = reader->header;
    return (plain_form){header->layout.columns[AXIS_X],
                        header->layout.columns[AXIS_Y],
                        header_width(header) - 1,
                        reader->rows.end,
                        header->separator,
                        reader->evidence.marks[0].certain,
                        header->others.count > 0};
}

/* Reads a row of the kind that most files consist of, in one pass: as many cells as the header has, with no
 * quotes, and JSON numbers as coordinates. Returns its line end, or NULL for any other row. */
static inline const char *read_plain_row(record_reader *reader, const plain_form *form, const char *at,
                                         trigon_point *point) {
    for (size_t column = 0;; column++, at++) {
        const char *cell = at;
        if (column == form->x || column == form->y)
            at = read_plain_number(cell, form->end, form->takes_points,
                                   column == form->y ? &point->y : &point->x);
        else
            at = find_cell_end(cell, form->separator);
        if (!at)
            return NULL;
        if (form->has_others)
            other_cells_offer(reader->others, reader->header, column, text_between(cell, at));
        if (column == form->last)
            return at < form->end && (*at == '\n' || *at == '\r') ? at : NULL;
        if (*at != form->separator)
            return NULL;
    }
}

trigon_status records_read_plain(record_reader *reader, const char *until, size_t most, trigon_point *points,
                                 const char **ends, size_t *count) {
    *count = 0;
    if (!reader->may_be_plain)
        return TRIGON_OK;
    const plain_form form = plain_form_of(reader);
    const char *at = reader->rows.at, *row = at;
    size_t done = 0;
    for (; done < most && at < until && !(reader->header->is_free_form && line_is_comment(at)); done++) {
        if (form.has_others)
            TRY(other_cells_add_row(reader->others, reader->header));
        const char *stop = read_plain_row(reader, &form, at, &points[done]);
        if (!stop || stop - at > LIMIT_CSV_ROW_BYTES) {
            reader->others->places.count -= reader->header->others.count;
            break;
        }
        degree_tally_add(&reader->evidence.degrees, &reader->options->area, points[done], at);
        ends[done] = stop;
        row = at;
        at = stop + 1;
        if (*stop == '\r' && *at == '\n' && at < form.end)
            at++;
    }
    if (done == 0)
        return TRIGON_OK;
    reader->rows.row = text_between(row, ends[done - 1]);
    reader->rows.cells = form.last + 1;
    reader->rows.at = at;
    reader->point = points[done - 1];
    reader->evidence.axes[AXIS_X].has_number = reader->evidence.axes[AXIS_Y].has_number = true;
    *count = done;
    return TRIGON_OK;
}

/* Leaves its line end, which reads as a blank line. */
static void skip_comment(row_reader *rows) {
    rows->row = text_between(rows->at, charset_line_end(&charset_utf8, rows->at, rows->end));
    rows->at += rows->row.size;
    rows->cells = 0;
}

trigon_status records_next(record_reader *reader) {
    if (reader->header->is_free_form && line_is_comment(reader->rows.at)) {
        skip_comment(&reader->rows);
        return TRIGON_OK;
    }
    other_cells *others = reader->others;
    size_t first = others->places.count;
    TRY(other_cells_add_row(others, reader->header));
    size_t skipped = reader->evidence.skipped_rows;
    TRY(read_any_row(reader));
    reader->evidence.empty_rows +=
        reader->rows.cells > 0 && reader->rows.filled == 0 && reader->evidence.skipped_rows == skipped;
    if (reader->rows.cells == 0 || reader->evidence.skipped_rows > skipped)
        others->places.count = first;
    return reader->rows.cells && others->places.count == first ? other_cells_add_row(others, reader->header)
                                                               : TRIGON_OK;
}
