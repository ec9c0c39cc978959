#include "api/formats/csv/table.h"
#include "api/base/stage_timer.h"
#include "api/formats/csv/numbers.h"
#include "api/limits.h"

#include <math.h>

#define SLICE_BYTES (256U << 10)
#define WINDOW_SLICES 1024
#define SPLIT_CELLS 3

typedef struct {
    point_table *table;
    const char *end; /* of the file */
    size_t first;    /* slice of the window */
    size_t kept_limit;
    _Atomic size_t kept_bytes;
} reading_job;

typedef struct {
    const table_header *header;
    trigon_context *context;
    char decimal_mark;
    const row_reader *reader;
    size_t first_column;
    trigon_status status;
    /* Of the row being read. */
    cell_number numbers[AXIS_COUNT];
    size_t whole_cells; /* among the SPLIT_CELLS from the first coordinate on */
} row_state;

static trigon_status read_coordinate(row_state *state, size_t axis, text_span cell) {
    bool readable = cell_read_number(cell, state->decimal_mark, &state->numbers[axis]);
    if (readable && !(fabs(state->numbers[axis].value) > TRIGON_MAX_MAGNITUDE))
        return TRIGON_OK;
    text_span name = header_name(state->header, state->header->columns[axis]);
    return REFUSE(state->context, readable ? PROBLEM_BAD_COORDINATE : PROBLEM_MALFORMED_CSV,
                  state->reader->row.data, "`%.*s` in column `%.*s` is %s", TEXT_QUOTED(cell),
                  TEXT_QUOTED(name),
                  readable                     ? "over 2^120 (about 1.3e36) in magnitude"
                  : state->decimal_mark == ',' ? "not a number, such as -2,35"
                                               : "not a number, such as -2.35");
}

static void visit_cell(void *data, size_t column, text_span cell) {
    row_state *state = data;
    if (column - state->first_column < SPLIT_CELLS)
        state->whole_cells += cell_is_whole(cell);
    for (size_t axis = 0; axis < AXIS_COUNT; axis++)
        if (column == state->header->columns[axis] && state->status == TRIGON_OK)
            state->status = read_coordinate(state, axis, cell_trim(cell));
}

static trigon_status check_width(trigon_context *context, size_t cells, const char *row) {
    if (cells <= LIMIT_CSV_COLUMNS)
        return TRIGON_OK;
    return REFUSE(context, PROBLEM_OVER_LIMIT, row, "the row has %zu cells; the most is %d", cells,
                  LIMIT_CSV_COLUMNS);
}

static trigon_status keep_row(const row_state *state, table_slice *slice) {
    const row_reader *reader = state->reader;
    const table_header *header = state->header;
    TRY(check_width(state->context, reader->cells, reader->row.data));
    if (reader->row.size > LIMIT_CSV_ROW_BYTES)
        return REFUSE(state->context, PROBLEM_OVER_LIMIT, reader->row.data, "the row is over %u bytes",
                      LIMIT_CSV_ROW_BYTES);
    if (header->separator == ',' && reader->filled > header->ends.count && state->whole_cells == SPLIT_CELLS)
        return REFUSE(state->context, PROBLEM_MALFORMED_CSV, reader->row.data,
                      "the row has %zu cells and the header %zu, as if decimal commas had split its "
                      "coordinates; put them in quotes",
                      reader->filled, header->ends.count);
    for (const cell_number *number = state->numbers; number < state->numbers + AXIS_COUNT; number++) {
        mark_evidence *evidence = &slice->marks[number->mark == ','];
        if (!number->doubtful || header->degrees)
            evidence->certain |= number->mark != 0;
        else if (!evidence->doubtful_row)
            evidence->doubtful_row = reader->row.data;
    }
    trigon_point point = {state->numbers[AXIS_X].value, state->numbers[AXIS_Y].value};
    if (isnan(point.x) || isnan(point.y))
        point = (trigon_point){NAN, NAN};
    slice->width = reader->cells > slice->width ? reader->cells : slice->width;
    table_row row = {(uint32_t)(reader->row.data + reader->row.size - slice->text.data),
                     (uint32_t)reader->cells};
    TRY(VECTOR_PUSH(state->context, &slice->rows, row));
    return VECTOR_PUSH(state->context, &slice->points, point);
}

void table_unload_slice(table_slice *slice) {
    VECTOR_FREE(&slice->rows);
    VECTOR_FREE(&slice->points);
    slice->has_rows = false;
}

void table_free(point_table *table) {
    for (size_t index = 0; index < table->slices.count; index++)
        table_unload_slice(&table->slices.items[index]);
    VECTOR_FREE(&table->slices);
    header_free(&table->header);
}

/* Reads the rows that begin in the slice. The last may run on as far as `limit`, and the slice grows with it.
 */
static trigon_status read_rows(trigon_context *context, const point_table *table, const char *limit,
                               table_slice *slice) {
    const table_header *header = &table->header;
    const char *begin = slice->text.data, *end = begin + slice->text.size;
    row_state state = {.header = header,
                       .context = context,
                       .decimal_mark = table->given_mark,
                       .first_column = header->columns[header->columns[AXIS_Y] < header->columns[AXIS_X]]};
    SCOPED_BY(rows_close)
    row_reader reader = rows_open(context, text_between(begin, limit), header->separator, visit_cell, &state);
    state.reader = &reader;
    while (reader.at < end) {
        state.numbers[AXIS_X] = state.numbers[AXIS_Y] = (cell_number){.value = NAN};
        state.whole_cells = 0;
        TRY(rows_next(&reader));
        TRY(state.status);
        if (reader.cells)
            TRY(keep_row(&state, slice));
    }
    if (reader.row.data && reader.row.data + reader.row.size > end)
        slice->text = text_between(begin, reader.row.data + reader.row.size);
    slice->row_count = slice->rows.count;
    slice->has_rows = true;
    return TRIGON_OK;
}

trigon_status table_load_slice(trigon_context *context, const point_table *table, table_slice *slice) {
    return slice->has_rows ? TRIGON_OK
                           : read_rows(context, table, slice->text.data + slice->text.size, slice);
}

static trigon_status survey_slice(trigon_context *context, reading_job *job, const char *limit,
                                  table_slice *slice) {
    TRY(read_rows(context, job->table, limit, slice));
    size_t bytes = slice->row_count * (sizeof(table_row) + sizeof(trigon_point));
    if (atomic_fetch_add(&job->kept_bytes, bytes) + bytes <= job->kept_limit) {
        TRY(VECTOR_TRIM(context, &slice->rows));
        TRY(VECTOR_TRIM(context, &slice->points));
    } else {
        table_unload_slice(slice);
    }
    slice->is_read = true;
    return TRIGON_OK;
}

/* Slices are cut at line ends, and one of those may be inside quotes. So a fault here may be none. */
static trigon_status try_slice(trigon_context *context, void *data, size_t index) {
    reading_job *job = data;
    table_slice *slice = &job->table->slices.items[job->first + index];
    trigon_status status = survey_slice(context, job, slice->text.data + slice->text.size, slice);
    if (status != TRIGON_OK)
        table_unload_slice(slice);
    return status >= REFUSAL_FIRST_STATUS ? TRIGON_OK : status;
}

/* Goes through the window in order from *at, where a row truly ends. A slice that began elsewhere or met a
 * fault is read again from there, and a fault is then a true one. */
static trigon_status mend_window(trigon_context *context, reading_job *job, const char **at) {
    for (size_t index = job->first; index < job->table->slices.count; index++) {
        table_slice *slice = &job->table->slices.items[index];
        if (!slice->is_read || slice->text.data != *at) {
            const char *cut = slice->text.data + slice->text.size;
            table_unload_slice(slice);
            *slice = (table_slice){.text = text_between(*at, cut > *at ? cut : *at)};
            TRY(survey_slice(context, job, job->end, slice));
        }
        *at += slice->text.size;
    }
    return TRIGON_OK;
}

static trigon_status survey_rows(trigon_context *context, reading_job *job, const char *at) {
    point_table *table = job->table;
    for (const char *end = job->end; at < end; job->first = table->slices.count) {
        for (const char *from = at; from < end && table->slices.count - job->first < WINDOW_SLICES;) {
            const char *cut =
                (size_t)(end - from) > SLICE_BYTES ? rows_line_end(from + SLICE_BYTES, end) : end;
            TRY(VECTOR_PUSH(context, &table->slices, (table_slice){.text = text_between(from, cut)}));
            from = cut;
        }
        TRY(stage_timer_parallel(context, table->slices.count - job->first, try_slice, job));
        TRY(mend_window(context, job, &at));
    }
    return TRIGON_OK;
}

/* A doubtful number takes the mark of the certain ones. With none, 12.345 is a decimal, and so is 12,345
 * between semicolons. */
static trigon_status settle_mark(trigon_context *context, const mark_evidence marks[2], point_table *table) {
    bool semicolons = table->header.separator == ';';
    for (size_t comma = 0; comma < 2; comma++)
        if (marks[comma].doubtful_row && !marks[comma].certain &&
            (marks[!comma].certain || (comma && (!semicolons || marks[0].doubtful_row))))
            return REFUSE(context, PROBLEM_MALFORMED_CSV, marks[comma].doubtful_row,
                          "the `%c` in a coordinate could mark decimals or thousands, in `%.*s`; say which "
                          "marks decimals with `decimal=point` or `decimal=comma`",
                          ".,"[comma],
                          TEXT_QUOTED(((text_span){marks[comma].doubtful_row,
                                                   strcspn(marks[comma].doubtful_row, "\r\n")})));
    bool points = marks[0].certain || marks[0].doubtful_row;
    table->decimal_mark = !points && (marks[1].certain || semicolons) ? ',' : '.';
    return TRIGON_OK;
}

static trigon_status sum_up(trigon_context *context, point_table *table) {
    mark_evidence marks[2] = {0};
    table->width = table->header.ends.count;
    for (size_t index = 0; index < table->slices.count; index++) {
        const table_slice *slice = &table->slices.items[index];
        table->width = slice->width > table->width ? slice->width : table->width;
        table->row_count += slice->row_count;
        for (size_t comma = 0; comma < 2; comma++) {
            marks[comma].certain |= slice->marks[comma].certain;
            if (!marks[comma].doubtful_row)
                marks[comma].doubtful_row = slice->marks[comma].doubtful_row;
        }
    }
    table->decimal_mark = table->given_mark;
    return table->given_mark ? TRIGON_OK : settle_mark(context, marks, table);
}

trigon_status table_read(trigon_context *context, text_span file, const table_options *options,
                         point_table *table) {
    TRY(header_find(context, file, options->names, &table->header));
    text_span header = table->header.row;
    TRY(check_width(context, table->header.ends.count, header.data));
    table->given_mark = options->decimal_mark;
    reading_job job = {.table = table, .end = file.data + file.size, .kept_limit = options->kept_bytes};
    TRY(survey_rows(context, &job, header.data + header.size));
    return sum_up(context, table);
}
