#include "api/locate/append.h"
#include "api/base/number.h"
#include "api/locate/columns.h"
#include "api/request/chunks.h"

#include <math.h>

#define MEMO_COUNT 512

typedef struct {
    locate_query *query;
    point_table table;
    column_set columns;
} append_job;

/* Where a slice's reply already has the cells of a region, so that they are copied and not made again. */
typedef struct {
    int32_t handle;
    size_t start, size; /* a size of 0 for none */
} cell_memo;

typedef struct {
    const append_job *job;
    const table_slice *slice;
    text_buffer *out;
    size_t copied; /* bytes of the slice */
    column_scratch scratch;
    cell_memo memos[MEMO_COUNT];
    block_answer found;
} slice_writer;

static void free_writer(slice_writer *writer) {
    column_scratch_free(&writer->scratch);
    trigon_matches_free(&writer->found.all);
}

static trigon_status write_matches(slice_writer *writer, size_t point) {
    const column_set *columns = &writer->job->columns;
    text_buffer *out = writer->out;
    const int32_t *handles = &writer->found.handles[point];
    size_t matches =
        writer->job->query->matches_all ? block_answer_list(&writer->found, point, &handles) : *handles >= 0;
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

/* Points a refusal of a latitude at its row. */
static trigon_status blame_row(const slice_writer *writer, size_t first, size_t count) {
    const table_slice *slice = writer->slice;
    for (size_t point = 0; point < count; point++)
        if (writer->found.handles[point] < 0 && fabs(slice->points.items[first + point].y) > 90)
            return api_error_blame(writer->out->context,
                                   slice->text.data + slice->rows.items[first + point].end);
    return REFUSAL_STATUS(PROBLEM_BAD_COORDINATE);
}

static trigon_status write_block(slice_writer *writer, size_t first, size_t count) {
    const append_job *job = writer->job;
    const table_slice *slice = writer->slice;
    text_buffer *out = writer->out;
    trigon_matches_free(&writer->found.all);
    writer->found.all = (trigon_matches){0};
    trigon_status status =
        locate_block(out->context, job->query, slice->points.items + first, count, &writer->found);
    if (status == REFUSAL_STATUS(PROBLEM_BAD_COORDINATE))
        return blame_row(writer, first, count);
    TRY(status);
    size_t start = out->size, elsewhere = atomic_load(&job->query->reply_bytes);
    size_t limit = job->query->shares * LIMIT_REPLY_BYTES;
    for (size_t point = 0; point < count; point++) {
        table_row row = slice->rows.items[first + point];
        text_add_span(out, (text_span){slice->text.data + writer->copied, row.end - writer->copied});
        writer->copied = row.end;
        cell_write_empty(out, job->columns.style, job->table.width - row.cells);
        TRY(write_matches(writer, point));
        if (job->query->seeks_nearest)
            write_distance(out, job->columns.style, writer->found.distances[point]);
        if (elsewhere + out->size - start > limit)
            return locate_refuse_size(out->context, job->query);
    }
    size_t written = out->size - start;
    if (atomic_fetch_add(&job->query->reply_bytes, written) + written > limit)
        return locate_refuse_size(out->context, job->query);
    return context_spend(out->context, count + written / 16);
}

static trigon_status write_slice(void *data, size_t index, text_buffer *out) {
    append_job *job = data;
    table_slice *slice = &job->table.slices.items[index];
    trigon_context *context = out->context;
    meter_enter(API_PARSE);
    TRY(table_load_slice(context, &job->table, slice));
    meter_enter(API_WRITE);
    SCOPED_BY(free_writer)
    slice_writer writer = {.job = job, .slice = slice, .out = out, .scratch.text.context = context};
    /* Room for short labels. What is left over goes back before the chunk is sent. */
    text_reserve(out, slice->text.size + slice->rows.count * 16);
    for (size_t first = 0; first < slice->rows.count; first += POINT_BLOCK) {
        size_t left = slice->rows.count - first;
        TRY(write_block(&writer, first, left < POINT_BLOCK ? left : POINT_BLOCK));
    }
    text_add_span(out, (text_span){slice->text.data + writer.copied, slice->text.size - writer.copied});
    table_unload_slice(slice);
    return out->status;
}

static void free_job(append_job *job) {
    columns_free(&job->columns);
    table_free(&job->table);
}

/* All up to the header's line end. */
static trigon_status send_header(api_call *call, const append_job *job) {
    const table_header *header = &job->table.header;
    SCOPED text_buffer text = {.context = call->context};
    text_add_span(&text, text_between(call->request->body, header->row.data + header->row.size));
    cell_write_empty(&text, job->columns.style, job->table.width - header->ends.count);
    TRY(columns_write_names(&job->columns, &text));
    return call_finish(call, MEDIA_CSV, &text);
}

trigon_status locate_append(api_call *call, locate_query *query, const table_options *options,
                            const char *prefix) {
    trigon_context *context = call->context;
    SCOPED_BY(free_job) append_job job = {.query = query};
    meter_enter(API_PARSE);
    TRY(table_read(context, (text_span){call->request->body, call->request->body_size}, options, &job.table));
    meter_enter(API_WRITE);
    cell_style style = {job.table.header.separator, job.table.decimal_mark};
    TRY(columns_create(context, query, style, &job.table.header, prefix, &job.columns));
    query->shares = 1 + call->request->body_size / LIMIT_CSV_SHARE_BYTES;
    if (job.table.row_count * (job.table.width + job.columns.count) > query->shares * LIMIT_REPLY_BYTES)
        return locate_refuse_size(context, query);
    TRY(send_header(call, &job));
    TRY(chunks_send(call, job.table.slices.count, write_slice, &job));
    api_response_add_header(call->response, "Layer-Version", query->layer->item.version);
    if (!prefix)
        api_response_add_header(call->response, "Column-Prefix", job.columns.prefix);
    return TRIGON_OK;
}
