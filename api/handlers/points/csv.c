/* The rows of a CSV file, answered with the same bytes and more cells before each line end. The sink copies
 * the rows from the source's table, so it works with this source only. */
#include "api/base/number.h"
#include "api/formats/csv/table.h"
#include "api/handlers/points/csv_columns.h"
#include "api/handlers/points/formats.h"
#include "api/handlers/request/chunks.h"

#include <math.h>

#define KEPT_WINDOWS 4 /* a file's rows may take this many times a window of its reply */
#define MEMO_COUNT 512

/* Where a slice's reply already has the cells of a region, so that they are copied and not made again. */
typedef struct {
    int32_t handle;
    size_t start, size; /* a size of 0 for none */
} cell_memo;

/* The sink's state for one slice. */
typedef struct {
    size_t copied; /* bytes of the slice */
    column_scratch scratch;
    cell_memo memos[MEMO_COUNT];
} slice_writer;

static trigon_status read_options(api_call *call, const option_row *table, option_value *options) {
    call->body_is_csv = true;
    TRY(options_from_query(call, table, options));
    const option_value *x = &options[SLOT_X_COLUMN], *y = &options[SLOT_Y_COLUMN];
    if (x->given && y->given && strcmp(x->text, y->text) == 0)
        return REFUSE(call->context, PROBLEM_BAD_OPTION, NULL,
                      "`x_column` and `y_column` name the same column");
    return TRIGON_OK;
}

static trigon_status open_source(point_job *job) {
    static const char marks[] = {[DECIMAL_AUTO] = 0, [DECIMAL_POINT] = '.', [DECIMAL_COMMA] = ','};
    const api_call *call = job->call;
    const option_value *options = job->options;
    table_options reading = {{option_text(&options[SLOT_X_COLUMN]), option_text(&options[SLOT_Y_COLUMN])},
                             marks[options[SLOT_DECIMAL].choice],
                             KEPT_WINDOWS * chunks_window_bytes(call)};
    point_table *table;
    TRY(ALLOCATE_ZEROED(call->context, &table, 1));
    job->source_state = table;
    TRY(table_read(call->context, (text_span){call->request->body, call->request->body_size}, &reading,
                   table));
    job->slice_count = table->slices.count;
    return TRIGON_OK;
}

static table_slice *slice_of(const slice_task *task) {
    const point_table *table = task->job->source_state;
    return &table->slices.items[task->index];
}

static trigon_status load_slice(slice_task *task) {
    table_slice *slice = slice_of(task);
    TRY(table_load_slice(task->context, task->job->source_state, slice));
    task->unread = (point_slice){.points = slice->points.items, .count = slice->points.count};
    return TRIGON_OK;
}

static void unload_slice(const slice_task *task) {
    table_unload_slice(slice_of(task));
}

static trigon_status blame(const slice_task *task, size_t point) {
    const table_slice *slice = slice_of(task);
    return api_error_blame(task->context, slice->text.data + slice->rows.items[point].end);
}

static void close_source(point_job *job) {
    table_free(job->source_state);
    trigon_memory_free(job->source_state);
}

/* Writes all up to the header's line end. */
static trigon_status open_sink(point_job *job, text_buffer *reply) {
    trigon_context *context = job->call->context;
    const point_table *table = job->source_state;
    const table_header *header = &table->header;
    cell_style style = {header->separator, table->decimal_mark};
    column_set *columns;
    TRY(ALLOCATE_ZEROED(context, &columns, 1));
    job->sink_state = columns;
    TRY(columns_create(context, job->form, style, header, option_text(&job->options[SLOT_PREFIX]), columns));
    if (table->row_count * (table->width + columns->count) > point_job_reply_room(job))
        return point_job_refuse_size(context, job);
    text_add_span(reply, text_between(job->call->request->body, header->row.data + header->row.size));
    cell_write_empty(reply, style, table->width - header->ends.count);
    return columns_write_names(columns, reply);
}

static trigon_status begin_slice(slice_task *task) {
    slice_writer *writer;
    TRY(ALLOCATE_ZEROED(task->context, &writer, 1));
    task->sink_state = writer;
    writer->scratch.text.context = task->context;
    /* Room for short labels. What is left over goes back before a chunk is sent. */
    text_reserve(task->out, slice_of(task)->text.size + task->unread.count * 16);
    return task->out->status;
}

static trigon_status write_matches(slice_writer *writer, const column_set *columns,
                                   const block_answer *answer, size_t point, text_buffer *out) {
    const int32_t *handles = &answer->handles[point];
    size_t matches = columns->form->matches_all ? block_answer_list(answer, point, &handles) : *handles >= 0;
    if (matches == 0) {
        cell_write_empty(out, columns->style, columns->count);
        return out->status;
    }
    cell_memo *memo = &writer->memos[(uint32_t)*handles % MEMO_COUNT];
    if (matches == 1 && memo->size && memo->handle == *handles) {
        if (text_reserve(out, memo->size)) /* first, since it may move the source */
            text_add_span(out, (text_span){out->data + memo->start, memo->size});
        return out->status;
    }
    size_t start = out->size;
    TRY(columns_write_cells(columns, handles, matches, &writer->scratch, out));
    if (matches == 1)
        *memo = (cell_memo){*handles, start, out->size - start};
    return TRIGON_OK;
}

static void write_distance(text_buffer *out, cell_style style, double distance) {
    char digits[NUMBER_MAX_BYTES];
    if (isnan(distance))
        cell_write_empty(out, style, 1);
    else
        cell_write_number(out, style, text_between(digits, number_format(digits, distance)));
}

static trigon_status write_block(slice_task *task, const block_answer *answer, size_t count) {
    const point_job *job = task->job;
    const point_table *table = job->source_state;
    const column_set *columns = job->sink_state;
    const table_slice *slice = slice_of(task);
    const table_row *rows = slice->rows.items + task->points_done;
    slice_writer *writer = task->sink_state;
    text_buffer *out = task->out;
    size_t start = out->size, most = start + point_job_reply_room(job);
    for (size_t point = 0; point < count; point++) {
        table_row row = rows[point];
        text_add_span(out, (text_span){slice->text.data + writer->copied, row.end - writer->copied});
        writer->copied = row.end;
        cell_write_empty(out, columns->style, table->width - row.cells);
        TRY(write_matches(writer, columns, answer, point, out));
        if (columns->form->has_distances)
            write_distance(out, columns->style, answer->distances[point]);
        if (out->size > most)
            return point_job_refuse_size(task->context, job);
    }
    return context_spend(task->context, (out->size - start) / 16);
}

/* Copies the line ends and blank lines after the last row. */
static void end_slice(const slice_task *task) {
    const slice_writer *writer = task->sink_state;
    text_span text = slice_of(task)->text;
    text_add_span(task->out, (text_span){text.data + writer->copied, text.size - writer->copied});
}

static void close_slice(slice_task *task) {
    slice_writer *writer = task->sink_state;
    column_scratch_free(&writer->scratch);
    trigon_memory_free(writer);
}

static trigon_status finish(const point_job *job, text_buffer *reply) {
    const column_set *columns = job->sink_state;
    api_response_add_header(job->call->response, "Layer-Version", job->form->layer->item.version);
    if (!job->options[SLOT_PREFIX].given)
        api_response_add_header(job->call->response, "Column-Prefix", columns->prefix);
    return call_finish(job->call, MEDIA_CSV, reply);
}

static void close_sink(point_job *job) {
    columns_free(job->sink_state);
    trigon_memory_free(job->sink_state);
}

const point_format csv_points = {
    .media_type = MEDIA_CSV,
    .option_bit = FOR_CSV,
    .streams = true,
    .read_options = read_options,
    .source = {.open = open_source,
               .load_slice = load_slice,
               .unload_slice = unload_slice,
               .blame = blame,
               .close = close_source},
    .sink = {.open = open_sink,
             .begin_slice = begin_slice,
             .write_block = write_block,
             .end_slice = end_slice,
             .close_slice = close_slice,
             .finish = finish,
             .close = close_sink},
};
