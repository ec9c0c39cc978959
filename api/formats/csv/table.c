#include "api/formats/csv/table.h"
#include "api/base/stage_timer.h"

#define SLICE_BYTES (256U << 10)
#define WINDOW_SLICES 1024
#define PLAIN_BATCH 256

typedef struct {
    point_table *table;
    const char *end; /* of the file */
    size_t first;    /* slice of the window */
    size_t kept_limit;
    _Atomic size_t kept_bytes;
} reading_job;

static trigon_status check_width(trigon_context *context, size_t cells, const char *row) {
    if (cells <= LIMIT_CSV_COLUMNS)
        return TRIGON_OK;
    return REFUSE(context, PROBLEM_OVER_LIMIT, row, "the row has %zu cells; the most is %d", cells,
                  LIMIT_CSV_COLUMNS);
}

static trigon_status keep_row(const record_reader *reader, table_slice *slice) {
    const row_reader *rows = &reader->rows;
    TRY(check_width(rows->context, rows->cells, rows->row.data));
    if (rows->row.size > LIMIT_CSV_ROW_BYTES)
        return REFUSE(rows->context, PROBLEM_OVER_LIMIT, rows->row.data, "the row is over %u bytes",
                      LIMIT_CSV_ROW_BYTES);
    slice->width = rows->cells > slice->width ? rows->cells : slice->width;
    table_row row = {(uint32_t)(rows->row.data + rows->row.size - slice->text.data), (uint32_t)rows->cells};
    TRY(VECTOR_PUSH(rows->context, &slice->rows, row));
    return VECTOR_PUSH(rows->context, &slice->points, reader->point);
}

static trigon_status keep_plain_rows(record_reader *reader, table_slice *slice, size_t *count) {
    trigon_context *context = reader->rows.context;
    const char *ends[PLAIN_BATCH];
    TRY(VECTOR_RESERVE(context, &slice->rows, slice->rows.count + PLAIN_BATCH));
    TRY(VECTOR_RESERVE(context, &slice->points, slice->points.count + PLAIN_BATCH));
    TRY(records_read_plain(reader, slice->text.data + slice->text.size, PLAIN_BATCH,
                           slice->points.items + slice->points.count, ends, count));
    table_row *rows = slice->rows.items + slice->rows.count;
    for (size_t row = 0; row < *count; row++)
        rows[row] = (table_row){(uint32_t)(ends[row] - slice->text.data), (uint32_t)reader->rows.cells};
    slice->rows.count += *count;
    slice->points.count += *count;
    if (*count && reader->rows.cells > slice->width)
        slice->width = reader->rows.cells;
    return TRIGON_OK;
}

void table_unload_slice(table_slice *slice) {
    VECTOR_FREE(&slice->rows);
    VECTOR_FREE(&slice->points);
    other_cells_free(&slice->others);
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
    const char *begin = slice->text.data, *end = begin + slice->text.size;
    SCOPED_BY(records_close) record_reader reader;
    slice->others.text.context = context;
    records_open(context, &table->header, &table->options, text_between(begin, limit), &slice->others,
                 &reader);
    while (reader.rows.at < end) {
        size_t plain = 0;
        TRY(keep_plain_rows(&reader, slice, &plain));
        if (plain == PLAIN_BATCH || reader.rows.at >= end)
            continue;
        TRY(records_next(&reader));
        if (reader.rows.cells)
            TRY(keep_row(&reader, slice));
    }
    if (table->header.others.count)
        TRY(text_seal(&slice->others.text, CELL_PADDING + 1));
    TRY(context_spend(context, slice->text.size / 16));
    text_span last = reader.rows.row;
    if (last.data && last.data + last.size > end)
        slice->text = text_between(begin, last.data + last.size);
    slice->evidence = reader.evidence;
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
    size_t bytes = slice->row_count * (sizeof(table_row) + sizeof(trigon_point)) + slice->others.text.size +
                   slice->others.places.capacity * sizeof(cell_place);
    if (atomic_fetch_add(&job->kept_bytes, bytes) + bytes <= job->kept_limit) {
        TRY(VECTOR_TRIM(context, &slice->rows));
        TRY(VECTOR_TRIM(context, &slice->points));
    } else {
        table_unload_slice(slice);
    }
    slice->is_utf8 = *job->table->options.charset->name || text_is_utf8(slice->text);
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
            const char *cut = (size_t)(end - from) > SLICE_BYTES
                                  ? charset_line_end(table->options.charset, from + SLICE_BYTES, end)
                                  : end;
            TRY(VECTOR_PUSH(context, &table->slices, (table_slice){.text = text_between(from, cut)}));
            from = cut;
        }
        TRY(stage_timer_parallel(context, table->slices.count - job->first, try_slice, job));
        TRY(mend_window(context, job, &at));
    }
    return TRIGON_OK;
}

static line_excerpt excerpt_of(trigon_context *context, const point_table *table, const char *row) {
    return charset_excerpt(context, table->options.charset, row, table->file.data + table->file.size);
}

trigon_status table_settle_mark(trigon_context *context, point_table *table) {
    const mark_evidence *marks = table->evidence.marks;
    bool semicolons = table->header.separator == ';';
    for (size_t comma = 0; comma < 2; comma++) {
        if (!marks[comma].doubtful_row || marks[comma].certain ||
            !(marks[!comma].certain || (comma && (!semicolons || marks[0].doubtful_row))))
            continue;
        line_excerpt row = excerpt_of(context, table, marks[comma].doubtful_row);
        return REFUSE(context, PROBLEM_MALFORMED_CSV, marks[comma].doubtful_row,
                      "the `%c` in a coordinate could mark decimals or thousands, in `%s`; say which "
                      "marks decimals with `decimal=point` or `decimal=comma`",
                      ".,"[comma], row.text);
    }
    bool points = marks[0].certain || marks[0].doubtful_row;
    table->decimal_mark = !points && (marks[1].certain || semicolons) ? ',' : '.';
    return TRIGON_OK;
}

static trigon_status check_axis(trigon_context *context, const point_table *table, size_t axis) {
    const axis_evidence *evidence = &table->evidence.axes[axis];
    text_span name = header_name(&table->header, table->header.layout.columns[axis]);
    if (evidence->word_row && !evidence->has_number) {
        line_excerpt row = excerpt_of(context, table, evidence->word_row);
        return REFUSE(context, PROBLEM_MALFORMED_CSV, evidence->word_row,
                      "column `%.*s` has text and no number, as in `%s`; name the right one with `%c_column`",
                      TEXT_QUOTED(name), row.text, "xy"[axis]);
    }
    if (evidence->unsigned_row && evidence->negative_row)
        return REFUSE(
            context, PROBLEM_MALFORMED_CSV, evidence->unsigned_row,
            "column `%.*s` is said to be %s but has both signs, so this row could be on either side; "
            "take the hemisphere out of the header if the signs are the usual ones",
            TEXT_QUOTED(name), axis == AXIS_X ? "west" : "south");
    return TRIGON_OK;
}

static trigon_status sum_up(trigon_context *context, point_table *table) {
    const table_header *header = &table->header;
    table->width = header_width(header);
    table->is_utf8 = *table->options.charset->name ||
                     text_is_utf8(text_between(table->file.data, header->row.data + header->row.size));
    for (size_t index = 0; index < table->slices.count; index++) {
        const table_slice *slice = &table->slices.items[index];
        table->width = slice->width > table->width ? slice->width : table->width;
        table->row_count += slice->row_count;
        table->is_utf8 &= slice->is_utf8;
        evidence_merge(&table->evidence, &slice->evidence);
    }
    for (size_t axis = 0; axis < AXIS_COUNT; axis++)
        TRY(check_axis(context, table, axis));
    table->decimal_mark = table->options.decimal_mark;
    table->is_mark_certain =
        table->decimal_mark || table->evidence.marks[0].certain != table->evidence.marks[1].certain;
    if (!table->decimal_mark)
        TRY(table_settle_mark(context, table));
    bool is_named = header->layout.degrees || table->evidence.has_angles;
    TRY(degrees_decide(context, &table->evidence.degrees, &table->options, is_named, &table->is_degrees));
    table->is_named_degrees = is_named && table->is_degrees;
    return TRIGON_OK;
}

trigon_status table_read(trigon_context *context, text_span file, const table_options *options,
                         point_table *table) {
    TRY(header_find(context, file, options, &table->header));
    TRY(header_find_others(context, options, &table->header));
    return table_read_rows(context, file, options, table);
}

trigon_status table_read_rows(trigon_context *context, text_span file, const table_options *options,
                              point_table *table) {
    table->file = file;
    table->options = *options;
    text_span header = table->header.row;
    TRY(check_width(context, header_width(&table->header), header.data));
    reading_job job = {.table = table, .end = file.data + file.size, .kept_limit = options->kept_bytes};
    TRY(survey_rows(context, &job, header.data + header.size));
    return sum_up(context, table);
}
