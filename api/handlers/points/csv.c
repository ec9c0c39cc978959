/* The rows of a CSV file, answered with the same bytes and more cells before each line end. The sink copies
 * the rows from the source's table, so it works with this source only. */
#include "api/base/number.h"
#include "api/handlers/points/csv_columns.h"
#include "api/handlers/points/csv_source.h"
#include "api/handlers/points/formats.h"

#include <math.h>
#include <stdio.h>

#define MEMO_COUNT 512

/* Where a slice has already written the cells of a region, so that they are copied and not made again. */
typedef struct {
    int32_t handle;
    size_t start, size; /* a size of 0 for none */
} cell_memo;

typedef struct {
    column_set columns;
    atomic_bool lost_text;  /* the file's charset could not hold some */
    atomic_bool mixes_text; /* UTF-8 went into a file that is not */
} table_writer;

/* The sink's state for one slice. */
typedef struct {
    size_t copied; /* bytes of the slice */
    column_scratch scratch;
    /* For a file with a charset, cells are written here as UTF-8, and then converted. */
    text_buffer cells;
    charset_converter encoder;
    cell_memo memos[MEMO_COUNT];
} slice_writer;

static void note_text(const point_job *job, const text_buffer *out, size_t start) {
    table_writer *sink = job->sink_state;
    if (!csv_source_table(job)->is_utf8 && !text_is_ascii((text_span){out->data + start, out->size - start}))
        atomic_store(&sink->mixes_text, true);
}

static trigon_status encode_cells(const point_job *job, charset_converter *encoder, const text_buffer *cells,
                                  size_t start, text_buffer *out) {
    table_writer *sink = job->sink_state;
    TRY(cells->status);
    TRY(charset_convert(encoder, (text_span){cells->data + start, cells->size - start}, out));
    if (encoder->was_lossy)
        atomic_store(&sink->lost_text, true);
    return TRIGON_OK;
}

static trigon_status write_names(const point_job *job, const column_set *columns, text_buffer *reply) {
    const point_table *table = csv_source_table(job);
    SCOPED text_buffer names = {.context = reply->context};
    cell_write_empty(&names, columns->style, table->width - header_width(&table->header));
    TRY(columns_write_names(columns, &names));
    note_text(job, &names, 0);
    SCOPED_BY(charset_close) charset_converter encoder = {&job->call->charset, .encodes = true};
    if (*encoder.charset->name)
        return encode_cells(job, &encoder, &names, 0, reply);
    text_add_span(reply, (text_span){names.data, names.size});
    return reply->status;
}

/* Writes all up to the header's line end. */
static trigon_status open_sink(point_job *job, text_buffer *reply) {
    trigon_context *context = job->call->context;
    const point_table *table = csv_source_table(job);
    const table_header *header = &table->header;
    const option_value *escapes = &job->options[SLOT_ESCAPE_FORMULAS];
    cell_style style = {header->separator, table->decimal_mark, escapes->given && !escapes->choice};
    table_writer *sink;
    TRY(ALLOCATE_ZEROED(context, &sink, 1));
    job->sink_state = sink;
    column_set *columns = &sink->columns;
    TRY(columns_create(context, job->form, style, header, option_text(&job->options[SLOT_PREFIX]), columns));
    if (table->row_count * (table->width + columns->count) > point_job_reply_room(job))
        return point_job_refuse_size(context, job);
    text_add_span(reply, text_between(table->file.data, header->row.data + header->row.size));
    return write_names(job, columns, reply);
}

static const column_set *columns_of(const point_job *job) {
    const table_writer *sink = job->sink_state;
    return &sink->columns;
}

static trigon_status begin_slice(slice_task *task) {
    slice_writer *writer;
    TRY(ALLOCATE_ZEROED(task->context, &writer, 1));
    task->sink_state = writer;
    writer->scratch.text.context = writer->cells.context = task->context;
    writer->encoder = (charset_converter){&task->job->call->charset, .encodes = true};
    /* Room for short labels. What is left over goes back before a chunk is sent. */
    text_reserve(task->out, csv_source_slice(task)->text.size + task->unread.count * 16);
    return task->out->status;
}

static trigon_status write_matches(const slice_task *task, const block_answer *answer, size_t point,
                                   text_buffer *out) {
    slice_writer *writer = task->sink_state;
    const column_set *columns = columns_of(task->job);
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
    note_text(task->job, out, start);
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
    const point_table *table = csv_source_table(job);
    const column_set *columns = columns_of(job);
    const table_slice *slice = csv_source_slice(task);
    const table_row *rows = slice->rows.items + task->points_done;
    slice_writer *writer = task->sink_state;
    text_buffer *out = task->out, *cells = *job->call->charset.name ? &writer->cells : out;
    size_t start = out->size, most = start + point_job_reply_room(job);
    for (size_t point = 0; point < count; point++) {
        table_row row = rows[point];
        text_add_span(out, (text_span){slice->text.data + writer->copied, row.end - writer->copied});
        writer->copied = row.end;
        size_t first = cells->size;
        if (row.cells < table->width)
            cell_write_empty(cells, columns->style, table->width - row.cells);
        TRY(write_matches(task, answer, point, cells));
        if (columns->form->has_distances)
            write_distance(cells, columns->style, answer->distances[point]);
        if (cells != out)
            TRY(encode_cells(job, &writer->encoder, cells, first, out));
        if (out->size > most)
            return point_job_refuse_size(task->context, job);
    }
    return context_spend(task->context, (out->size - start) / 16);
}

/* Copies the line ends and blank lines after the last row. */
static void end_slice(const slice_task *task) {
    const slice_writer *writer = task->sink_state;
    text_span text = csv_source_slice(task)->text;
    text_add_span(task->out, (text_span){text.data + writer->copied, text.size - writer->copied});
}

static void close_slice(slice_task *task) {
    slice_writer *writer = task->sink_state;
    column_scratch_free(&writer->scratch);
    trigon_memory_free(writer->cells.data);
    charset_close(&writer->encoder);
    trigon_memory_free(writer);
}

static trigon_status finish(const point_job *job, text_buffer *reply) {
    const table_writer *sink = job->sink_state;
    api_call *call = job->call;
    if (atomic_load(&sink->lost_text))
        call_warn(call, "lost_characters",
                  "the file's charset lacks some appended characters, which became ?");
    if (atomic_load(&sink->mixes_text))
        call_warn(call, "mixed_encodings",
                  "the appended text is UTF-8 and the file is not; declare its charset");
    api_response_add_header(call->response, "Layer-Version", job->form->layer->item.version);
    if (!job->options[SLOT_PREFIX].given)
        api_response_add_header(call->response, "Column-Prefix", sink->columns.prefix);
    csv_source_add_headers(job);
    /* A byte order mark speaks for itself, and a name such as UTF-16LE would make it part of the text. */
    if (!call->charset.mark_size)
        (void)snprintf(call->response->charset, sizeof call->response->charset, "%s", call->charset.name);
    return call_finish(call, MEDIA_CSV, reply);
}

static void close_sink(point_job *job) {
    table_writer *sink = job->sink_state;
    columns_free(&sink->columns);
    trigon_memory_free(sink);
}

const point_format csv_points = {
    .media_type = MEDIA_CSV,
    .option_bit = FOR_CSV,
    .streams = true,
    .read_options = csv_source_read_options,
    .source = {.open = csv_source_open,
               .load_slice = csv_source_load_slice,
               .unload_slice = csv_source_unload_slice,
               .blame = csv_source_blame,
               .close = csv_source_close},
    .sink = {.open = open_sink,
             .begin_slice = begin_slice,
             .write_block = write_block,
             .end_slice = end_slice,
             .close_slice = close_slice,
             .finish = finish,
             .close = close_sink},
};
