#include "api/handlers/points/json_source.h"
#include "api/formats/csv/header.h"
#include "api/formats/json/decimal.h"
#include "core/space/box.h"

typedef struct {
    point_source points;
    /* Only if the job has columns. */
    size_t *firsts; /* each slice's first point, and then the count of all */
    text_span *cells;
} json_source;

trigon_status json_source_read_options(api_call *call, const option_row *table, option_value *options) {
    if (!header_seems_present((text_span){call->request->body, call->request->body_size}))
        return options_from_request(call, table, options);
    return REFUSE(call->context, PROBLEM_MALFORMED_JSON, call->request->body,
                  "the body looks like CSV; send that to %.80s with `Content-Type: text/csv`, "
                  "and with --data-binary if you use curl",
                  *call->name ? call->request->path : "/v1/layers/{name}/locate");
}

static trigon_status count_slice(trigon_context *context, void *data, size_t index) {
    json_source *source = data;
    return points_count(context, source->points.slices.items[index], &source->firsts[index + 1]);
}

static trigon_status read_columns(const point_job *job, json_source *source) {
    trigon_context *context = job->call->context;
    size_t slices = source->points.slices.count, stride = point_job_columns(job);
    TRY(ALLOCATE_ZEROED(context, &source->firsts, slices + 1));
    TRY(stage_timer_parallel(context, slices, count_slice, source));
    for (size_t slice = 0; slice < slices; slice++)
        source->firsts[slice + 1] += source->firsts[slice];
    size_t count = source->firsts[slices], bytes = job->call->request->body_size;
    /* Arrays that are too short for so many cells are refused before any is stored. */
    size_t stored = count * stride <= bytes ? count : 0;
    TRY(ALLOCATE(context, &source->cells, (stored + 1) * stride));
    TRY(point_columns_spread(context, job->each, count, stored ? stride : 0, source->cells));
    return point_columns_spread(context, job->sums, count, stored ? stride : 0,
                                source->cells + point_columns_count(job->each));
}

trigon_status json_source_open(point_job *job) {
    json_source *source;
    TRY(ALLOCATE_ZEROED(job->call->context, &source, 1));
    job->source_state = source;
    const point_source *points = &source->points;
    TRY(points_from_json(job->call->context, job->options[SLOT_POINTS].json, &source->points));
    job->slice_count = points->slices.count;
    job->hints.declared = points->set.crs ? &points->set : NULL;
    job->hints.box = BOX_EMPTY;
    for (size_t index = 0; points->set.crs && index < points->parsed.count; index++)
        if (!isnan(points->parsed.items[index].x))
            job->hints.box = box_add(job->hints.box, points->parsed.items[index]);
    return point_job_columns(job) > 0 ? read_columns(job, source) : TRIGON_OK;
}

trigon_status json_source_load_slice(slice_task *task) {
    const json_source *source = task->job->source_state;
    task->unread = source->points.slices.items[task->index];
    if (source->cells)
        task->cells = source->cells + source->firsts[task->index] * point_job_columns(task->job);
    return TRIGON_OK;
}

const char *json_source_read_number(const point_job *job, text_span cell, double *value) {
    (void)job;
    *value = NAN;
    return decimal_read(cell.data, value) || text_is(cell, "null") || text_is(cell, "NaN") ? NULL
                                                                                           : "not a number";
}

void json_source_close(point_job *job) {
    json_source *source = job->source_state;
    points_free(&source->points);
    trigon_memory_free(source->firsts);
    trigon_memory_free(source->cells);
    trigon_memory_free(source);
}
