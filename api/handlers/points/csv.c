/* The rows of a CSV file, answered with the same bytes and more cells before each line end. The sink copies
 * the rows from the source's table, so it works with this source only. */
#include "api/handlers/points/csv_columns.h"
#include "api/handlers/points/csv_source.h"
#include "api/handlers/points/formats.h"

#include <math.h>
#include <stdio.h>

#define MEMO_COUNT 512
/* A copy of this fixed size is a few moves, with no branch on the length. */
#define SHORT_BYTES 64

/* Where a slice has already written the cells of a region, so that they are copied and not made again. */
typedef struct {
    int32_t handle;
    uint32_t size; /* 0 for none */
    size_t start;
} cell_memo;

typedef struct {
    column_set columns[LIMIT_QUERY_LAYERS];
    atomic_bool lost_text;  /* the file's charset could not hold some */
    atomic_bool mixes_text; /* UTF-8 went into a file that is not */
} table_writer;

/* The sink's state for one slice. */
typedef struct {
    size_t copied; /* bytes of the slice */
    column_scratch scratch;
    text_buffer cells; /* the memos', in the file's charset */
    text_buffer fresh; /* cells as UTF-8, before they are converted */
    charset_converter encoder;
    cell_memo memos[]; /* MEMO_COUNT for each layer */
} slice_writer;

/* Appends cells in the file's charset, and empties their buffer. */
static trigon_status encode_cells(const point_job *job, charset_converter *encoder, text_buffer *cells,
                                  text_buffer *out) {
    table_writer *sink = job->sink_state;
    TRY(cells->status);
    text_span text = {cells->data, cells->size};
    cells->size = 0;
    if (!csv_source_table(job)->is_utf8 && !text_is_ascii(text))
        atomic_store(&sink->mixes_text, true);
    if (!*encoder->charset->name) {
        text_add_span(out, text);
        return out->status;
    }
    TRY(charset_convert(encoder, text, out));
    if (encoder->was_lossy)
        atomic_store(&sink->lost_text, true);
    return TRIGON_OK;
}

/* Writes all up to the header's line end. */
static trigon_status open_sink(point_job *job, text_buffer *reply) {
    trigon_context *context = job->call->context;
    const point_table *table = csv_source_table(job);
    const table_header *header = &table->header;
    cell_style style = csv_source_style(job);
    table_writer *sink;
    TRY(ALLOCATE_ZEROED(context, &sink, 1));
    job->sink_state = sink;
    SCOPED_BY(text_set_free) text_set taken = {0};
    SCOPED text_buffer names = {.context = context};
    for (size_t column = 0; column < header_width(header); column++)
        TRY(columns_take_name(context, header_name(header, column), &taken));
    cell_write_empty(&names, style, table->width - header_width(header));
    size_t width = table->width;
    for (size_t layer = 0; layer < point_job_layers(job); layer++) {
        column_set *columns = &sink->columns[layer];
        TRY(columns_create(context, job->form, layer, style, columns));
        TRY(columns_choose_prefix(context, columns, option_text(&job->options[SLOT_PREFIX]), header, &taken));
        TRY(columns_write_names(columns, &names));
        width += columns->count;
    }
    if (table->row_count * width > point_job_reply_room(job))
        return point_job_refuse_size(context, job);
    text_add_span(reply, text_between(table->file.data, header->row.data + header->row.size));
    SCOPED_BY(charset_close) charset_converter encoder = {&job->call->charset, .encodes = true};
    return encode_cells(job, &encoder, &names, reply);
}

static trigon_status begin_slice(slice_task *task) {
    size_t layers = point_job_layers(task->job);
    slice_writer *writer =
        memory_zeroed(task->context, 1, sizeof *writer + layers * MEMO_COUNT * sizeof(cell_memo));
    if (!writer)
        return TRIGON_NO_MEMORY;
    task->sink_state = writer;
    writer->scratch.text.context = writer->cells.context = writer->fresh.context = task->context;
    writer->encoder = (charset_converter){&task->job->call->charset, .encodes = true};
    /* Room for short labels. What is left over goes back before a chunk is sent. */
    text_reserve(task->out,
                 csv_source_slice(task)->text.size + task->unread.count * layers * 16 + SHORT_BYTES);
    return task->out->status;
}

/* The text must be followed by SHORT_BYTES that may be read. */
static inline void copy_padded(text_buffer *out, const char *text, size_t size) {
    if (size > SHORT_BYTES || out->capacity - out->size < SHORT_BYTES) {
        text_add_span(out, (text_span){text, size});
        return;
    }
    memcpy(out->data + out->size, text, SHORT_BYTES);
    out->size += size;
}

static trigon_status write_cells(const slice_task *task, size_t layer, const int32_t *handles, size_t matches,
                                 text_buffer *out) {
    slice_writer *writer = task->sink_state;
    const column_set *columns = &((const table_writer *)task->job->sink_state)->columns[layer];
    if (matches == 0)
        cell_write_empty(&writer->fresh, columns->style, columns->count);
    else
        TRY(columns_write_cells(columns, handles, matches, &writer->scratch, &writer->fresh));
    return encode_cells(task->job, &writer->encoder, &writer->fresh, out);
}

/* The handle may be -1. */
static trigon_status make_memo(const slice_task *task, size_t layer, int32_t handle, cell_memo *memo) {
    text_buffer *cells = &((slice_writer *)task->sink_state)->cells;
    size_t start = cells->size;
    TRY(write_cells(task, layer, &handle, handle >= 0, cells));
    *memo = (cell_memo){handle, (uint32_t)(cells->size - start), start};
    text_reserve(cells, SHORT_BYTES);
    return cells->status;
}

static inline trigon_status write_matches(const slice_task *task, size_t layer, const block_answer *answer,
                                          size_t point) {
    slice_writer *writer = task->sink_state;
    const int32_t *handles = &answer->handles[point];
    size_t matches = task->job->form->matches_all ? block_answer_list(answer, point, &handles) : 1;
    if (matches > 1)
        return write_cells(task, layer, handles, matches, task->out);
    cell_memo *memo = &writer->memos[layer * MEMO_COUNT + (uint32_t)*handles % MEMO_COUNT];
    if (!memo->size || memo->handle != *handles)
        TRY(make_memo(task, layer, *handles, memo));
    copy_padded(task->out, writer->cells.data + memo->start, memo->size);
    return TRIGON_OK;
}

/* Writes a distance, or with NaN some empty cells. */
static trigon_status write_plain(const slice_task *task, double distance, size_t empty) {
    slice_writer *writer = task->sink_state;
    cell_style style = ((const table_writer *)task->job->sink_state)->columns->style;
    if (isnan(distance))
        cell_write_empty(&writer->fresh, style, empty);
    else
        cell_write_double(&writer->fresh, style, distance);
    return encode_cells(task->job, &writer->encoder, &writer->fresh, task->out);
}

/* Writes rows from `point` on for as long as each is short and has all its cells, and its region has a short
 * memo. Returns the first other. It is for one layer, with one match a point and no distances. */
static size_t write_short_rows(const slice_task *task, const int32_t *handles, size_t point, size_t count) {
    const table_slice *slice = csv_source_slice(task);
    const table_row *rows = slice->rows.items + task->points_done;
    slice_writer *writer = task->sink_state;
    const char *text = slice->text.data, *cells = writer->cells.data;
    size_t copied = writer->copied, width = csv_source_table(task->job)->width;
    size_t size = task->out->size, capacity = task->out->capacity;
    char *out = task->out->data;
    for (; point < count && capacity - size >= (size_t)2 * SHORT_BYTES; point++) {
        cell_memo memo = writer->memos[(uint32_t)handles[point] % MEMO_COUNT];
        size_t length = rows[point].end - copied;
        if (length > SHORT_BYTES || rows[point].cells < width || memo.handle != handles[point] ||
            memo.size - 1 >= SHORT_BYTES / 2)
            break;
        memcpy(out + size, text + copied, SHORT_BYTES);
        memcpy(out + size + length, cells + memo.start, SHORT_BYTES / 2);
        size += length + memo.size;
        copied += length;
    }
    writer->copied = copied;
    task->out->size = size;
    return point;
}

static trigon_status write_block(slice_task *task, const block_answer *answers, size_t count) {
    const point_job *job = task->job;
    const table_slice *slice = csv_source_slice(task);
    const table_row *rows = slice->rows.items + task->points_done;
    slice_writer *writer = task->sink_state;
    text_buffer *out = task->out;
    size_t start = out->size, most = start + point_job_reply_room(job);
    size_t width = csv_source_table(job)->width, layers = point_job_layers(job);
    _Static_assert(SHORT_BYTES <= API_BODY_PADDING, "a row is copied with the bytes after it");
    bool is_simple = layers == 1 && !job->form->matches_all && !job->form->has_distances;
    for (size_t point = 0; point < count; point++) {
        if (is_simple && (point = write_short_rows(task, answers->handles, point, count)) == count)
            break;
        copy_padded(out, slice->text.data + writer->copied, rows[point].end - writer->copied);
        writer->copied = rows[point].end;
        if (rows[point].cells < width)
            TRY(write_plain(task, NAN, width - rows[point].cells));
        for (size_t layer = 0; layer < layers; layer++) {
            TRY(write_matches(task, layer, &answers[layer], point));
            if (job->form->has_distances)
                TRY(write_plain(task, answers[layer].distances[point], 1));
        }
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
    trigon_memory_free(writer->fresh.data);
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
    point_job_add_version_header(job);
    if (!job->options[SLOT_PREFIX].given && point_job_layers(job) == 1)
        api_response_add_header(call->response, "Column-Prefix", sink->columns->prefix);
    /* A byte order mark speaks for itself, and a name such as UTF-16LE would make it part of the text. */
    if (!call->charset.mark_size)
        (void)snprintf(call->response->charset, sizeof call->response->charset, "%s", call->charset.name);
    return call_finish(call, MEDIA_CSV, reply);
}

static void close_sink(point_job *job) {
    table_writer *sink = job->sink_state;
    for (size_t layer = 0; layer < point_job_layers(job); layer++)
        columns_free(&sink->columns[layer]);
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
               .read_number = csv_source_read_number,
               .add_headers = csv_source_add_headers,
               .close = csv_source_close},
    .sink = {.open = open_sink,
             .begin_slice = begin_slice,
             .write_block = write_block,
             .end_slice = end_slice,
             .close_slice = close_slice,
             .finish = finish,
             .close = close_sink},
};
