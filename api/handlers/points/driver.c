#include "api/handlers/points/driver.h"
#include "api/handlers/request/chunks.h"

size_t point_job_reply_room(const point_job *job) {
    size_t limit = job->shares * LIMIT_REPLY_BYTES, used = atomic_load(&job->reply_bytes);
    return used < limit ? limit - used : 0;
}

trigon_status point_job_refuse_size(trigon_context *context, const point_job *job) {
    if (job->shares == 1)
        return selection_refuse_size(context);
    return REFUSE(
        context, PROBLEM_OVER_LIMIT, NULL,
        "the reply would be over %zu bytes or %zu matches, the most for a file of this size; select less",
        job->shares * LIMIT_REPLY_BYTES, job->shares * LIMIT_MATCHES);
}

/* Adds to one of the job's counts, which may reach `limit` for each share. */
static trigon_status charge(const slice_task *task, _Atomic size_t *total, size_t amount, size_t limit) {
    if (atomic_fetch_add(total, amount) + amount > task->job->shares * limit)
        return point_job_refuse_size(task->context, task->job);
    return TRIGON_OK;
}

static void free_answer(block_answer *answer) {
    trigon_matches_free(&answer->all);
}

/* Points a failure at the point of the block that it names, if it names one. */
static trigon_status blame(const slice_task *task, point_slice block, size_t count, trigon_status status) {
    size_t point = task->context->error.vertex;
    if (point >= count ||
        (status != TRIGON_BAD_COORDINATE && status != REFUSAL_STATUS(PROBLEM_BAD_COORDINATE)))
        return status;
    if (task->job->format->source.blame)
        return task->job->format->source.blame(task, task->points_done + point);
    return api_error_blame(task->context, points_place(task->context, block, point));
}

/* Takes the slice's next block from the source to the sink. */
static trigon_status run_block(point_job *job, slice_task *task) {
    const point_format *format = job->format;
    const trigon_point *points;
    size_t count;
    point_slice block = task->unread;
    if (task->unread.text.data)
        stage_timer_enter(API_PARSE);
    TRY(points_next_block(task->context, &task->unread, task->room, &points, &count));

    stage_timer_enter(API_COMPUTE);
    stage_timer_count_points(count);
    SCOPED_BY(free_answer) block_answer answer;
    answer.all = (trigon_matches){0};
    trigon_status status =
        transform_block(task->context, &job->transform, &task->converter, &points, count, task->room);
    if (status == TRIGON_OK)
        status = job->operation->answer_block(task->context, job->operation->query, points, count, &answer);
    if (status != TRIGON_OK)
        return blame(task, block, count, status);
    if (job->form->matches_all)
        TRY(charge(task, &job->matches, answer.all.starts[count], LIMIT_MATCHES));

    stage_timer_enter(API_WRITE);
    size_t start = task->out->size + task->held_bytes;
    TRY(format->sink.write_block(task, &answer, count));
    TRY(charge(task, &job->reply_bytes, task->out->size + task->held_bytes - start, LIMIT_REPLY_BYTES));
    task->points_done += count;
    return context_spend(task->context, count);
}

static void close_task(slice_task *task) {
    converter_release(&task->converter);
    if (task->sink_state)
        task->job->format->sink.close_slice(task);
}

static trigon_status run_slice(void *data, size_t index, text_buffer *out) {
    point_job *job = data;
    const format_source *source = &job->format->source;
    const format_sink *sink = &job->format->sink;
    trigon_point room[POINT_BLOCK];
    SCOPED_BY(close_task)
    slice_task task = {.job = job, .context = out->context, .index = index, .room = room, .out = out};
    stage_timer_enter(API_PARSE);
    TRY(source->load_slice(&task));
    if (sink->begin_slice)
        TRY(sink->begin_slice(&task));
    while (task.unread.text.data || task.unread.count)
        TRY(run_block(job, &task));
    if (sink->end_slice)
        sink->end_slice(&task);
    if (source->unload_slice)
        source->unload_slice(&task);
    return out->status;
}

/* A lone slice writes straight into the reply, so that a small reply is one chunk. More are shared among
 * threads, a chunk each, and only a window of those chunks is in memory at a time. */
static trigon_status run_slices(point_job *job, text_buffer *reply) {
    if (job->slice_count == 1) {
        TRY(run_slice(job, 0, reply));
        return call_send_if_full(job->call, reply);
    }
    if (job->slice_count == 0)
        return TRIGON_OK;
    TRY(call_send(job->call, reply));
    return chunks_send(job->call, job->slice_count, run_slice, job);
}

static void close_job(point_job *job) {
    transform_free(&job->transform);
    if (job->sink_state)
        job->format->sink.close(job);
    if (job->source_state)
        job->format->source.close(job);
}

trigon_status point_job_run(api_call *call, const point_format *format, const option_value *options,
                            const point_operator *operation) {
    SCOPED_BY(close_job)
    point_job job = {.call = call,
                     .options = options,
                     .format = format,
                     .operation = operation,
                     .form = operation->form,
                     .shares = 1 + (format->streams ? call->request->body_size / LIMIT_CSV_SHARE_BYTES : 0)};
    SCOPED text_buffer reply = {.context = call->context};
    stage_timer_enter(API_PARSE);
    const region_layer *layer = job.form->layer;
    TRY(query_crs_from_option(call->context, layer, "crs", option_text(&options[SLOT_CRS]),
                              &job.transform.from));
    TRY(format->source.open(&job));
    TRY(transform_open(call, layer, job.is_named_degrees, &job.transform));
    if (job.transform.to && job.form->has_distances && !job.form->in_metres)
        call_warn(call, "distance_in_layer_units",
                  "the points were converted, but `nearest` and the distances are in the layer's units; "
                  "`nearest_m` "
                  "is in metres");
    if (format->sink.open) {
        stage_timer_enter(API_WRITE);
        TRY(format->sink.open(&job, &reply));
    }
    TRY(run_slices(&job, &reply));
    transform_warn(call, &job.transform);
    stage_timer_enter(API_WRITE);
    return format->sink.finish(&job, &reply);
}
