/* Aggregate is locate with another sink. Threads locate the points and read their values. The request's
 * thread adds them up in the input's order, so that a sum depends on nothing else. */
#include "api/handlers/aggregate/handlers.h"
#include "api/handlers/aggregate/reply.h"
#include "api/handlers/locate/query.h"
#include "api/handlers/points/formats.h"

#include <math.h>

/* What a slice writes for each match, and for a point with none. The point's values follow it. */
typedef struct {
    int32_t handle;
    uint32_t layer;
} match_record;

static trigon_status open_sink(point_job *job, text_buffer *reply) {
    layer_totals *totals;
    TRY(ALLOCATE_ZEROED(reply->context, &totals, point_job_layers(job)));
    job->sink_state = totals;
    for (size_t layer = 0; layer < point_job_layers(job); layer++)
        totals[layer].width = point_columns_count(job->sums);
    return TRIGON_OK;
}

static trigon_status read_values(const slice_task *task, size_t point, size_t width, double *values) {
    const point_job *job = task->job;
    const text_span *cells = slice_task_cells(task, point) + point_columns_count(job->each);
    for (size_t column = 0; column < width; column++) {
        const char *fault = job->format->source.read_number(job, cells[column], &values[column]);
        if (!fault && fabs(values[column]) > TRIGON_MAX_MAGNITUDE)
            fault = "over 2^120 (about 1.3e36) in magnitude";
        if (!fault)
            continue;
        values[column] = NAN;
        (void)REFUSE(task->context, PROBLEM_WRONG_TYPE, cells[column].data,
                     "`%.*s` in the summed column `%.*s` is %s", TEXT_QUOTED(cells[column]),
                     TEXT_QUOTED(text_set_at(&job->sums->names, column)), fault);
        TRY(slice_task_refuse_cell(task, point));
    }
    return TRIGON_OK;
}

static trigon_status write_block(slice_task *task, const block_answer *answers, size_t count) {
    const point_job *job = task->job;
    size_t width = point_columns_count(job->sums), size = sizeof(match_record) + width * sizeof(double);
    size_t most = task->out->size + point_job_reply_room(job);
    for (size_t point = 0; point < count; point++) {
        double values[LIMIT_FIELDS];
        if (width > 0)
            TRY(read_values(task, point, width, values));
        for (uint32_t layer = 0; layer < point_job_layers(job); layer++) {
            const int32_t *handles = &answers[layer].handles[point];
            size_t matches = job->form->matches_all ? block_answer_list(&answers[layer], point, &handles) : 1;
            matches += matches == 0;
            if (task->out->size + matches * size > most)
                return point_job_refuse_size(task->context, job);
            char *out = text_reserve(task->out, matches * size);
            TRY(task->out->status);
            for (size_t match = 0; match < matches; match++) {
                out = mempcpy(out, &(match_record){handles[match], layer}, sizeof(match_record));
                for (size_t column = 0; column < width; column++)
                    out = mempcpy(out, &values[column], sizeof *values);
            }
            task->out->size += matches * size;
        }
    }
    return TRIGON_OK;
}

/* A chunk is a block of its own, and so is aligned. */
static trigon_status take_slice(point_job *job, text_span written) {
    layer_totals *totals = job->sink_state;
    size_t size = sizeof(match_record) + totals->width * sizeof(double);
    for (size_t at = 0; at < written.size; at += size) {
        const match_record *record = (const match_record *)(written.data + at);
        TRY(totals_add(job->call->context, &totals[record->layer], record->handle,
                       (const double *)(record + 1)));
    }
    return context_spend(job->call->context, written.size / 32);
}

static trigon_status finish(const point_job *job, text_buffer *reply) {
    layer_totals *totals = job->sink_state;
    for (size_t layer = 0; layer < point_job_layers(job); layer++)
        totals[layer].unmatched -= job->empty_rows;
    return aggregate_reply_send(job, totals, reply);
}

static void close_sink(point_job *job) {
    layer_totals *totals = job->sink_state;
    for (size_t layer = 0; layer < point_job_layers(job); layer++)
        totals_free(&totals[layer]);
    trigon_memory_free(totals);
}

trigon_status aggregate_in_layer(api_call *call) {
    static const format_sink sink = {.open = open_sink,
                                     .write_block = write_block,
                                     .take_slice = take_slice,
                                     .finish = finish,
                                     .close = close_sink};
    SCOPED_LAYERS layer_list layers = {0};
    TRY(layer_list_find(call, &layers));
    const point_format *format = point_format_of_body(call);
    option_value options[SLOT_COUNT] = {0};
    TRY(point_format_read_options(call, format, FOR_AGGREGATE, options));
    if (!options[SLOT_FORMAT].given && format == &csv_points)
        options[SLOT_FORMAT].choice = FORMAT_CSV;
    if (options[SLOT_FORMAT].choice == FORMAT_GEOJSON && layers.count > 1)
        return REFUSE(call->context, PROBLEM_BAD_OPTION, options[SLOT_FORMAT].json.data,
                      "`format=geojson` takes one layer; ask for each, or use json or csv");
    return locate_query_run(call, &layers, format, &sink, options);
}
