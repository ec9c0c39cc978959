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

void point_job_add_version_header(const point_job *job) {
    char versions[LIMIT_QUERY_LAYERS * (VERSION_BYTES + 1)], *end = versions;
    for (size_t layer = 0; layer < point_job_layers(job); layer++)
        end = stpcpy(stpcpy(end, layer ? "," : ""), job->form->layers->items[layer]->item.version);
    api_response_add_header(job->call->response, "Layer-Version", versions);
}

trigon_status slice_task_refuse_cell(const slice_task *task, size_t point) {
    point_job *job = task->job;
    trigon_status status = task->context->error.status;
    if (status < REFUSAL_FIRST_STATUS || !job->format->source.blame)
        return status;
    if (!job->hints.skips_faults)
        return job->format->source.blame(task, task->points_done + point);
    atomic_store(&job->has_skipped_cells, true);
    return TRIGON_OK;
}

typedef struct {
    block_answer *items;
    size_t count; /* that have been started */
} answer_list;

static void free_matches(answer_list *answers) {
    for (size_t layer = 0; layer < answers->count; layer++)
        trigon_matches_free(&answers->items[layer].all);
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

static trigon_status answer_layer(slice_task *task, size_t layer, const trigon_point *points, size_t count,
                                  block_answer *answer) {
    point_job *job = task->job;
    trigon_point converted[POINT_BLOCK];
    TRY(transform_block(task->context, &job->transforms[layer], &task->converters[layer], &points, count,
                        converted));
    TRY(job->operation->answer_block(task, layer, points, count, answer));
    return job->form->matches_all ? charge(task, &job->matches, answer->all.starts[count], LIMIT_MATCHES)
                                  : TRIGON_OK;
}

/* Takes the slice's next block from the source to the sink. */
static trigon_status run_block(slice_task *task, block_answer *room) {
    point_job *job = task->job;
    const trigon_point *points;
    size_t count;
    point_slice block = task->unread;
    if (task->unread.text.data)
        stage_timer_enter(API_PARSE);
    TRY(points_next_block(task->context, &task->unread, task->room, &points, &count));

    stage_timer_enter(API_COMPUTE);
    stage_timer_count_points(count);
    SCOPED_BY(free_matches) answer_list answers = {room, 0};
    for (size_t layer = 0; layer < point_job_layers(job); layer++) {
        room[answers.count++].all = (trigon_matches){0};
        trigon_status status = answer_layer(task, layer, points, count, &room[layer]);
        if (status != TRIGON_OK)
            return blame(task, block, count, status);
    }

    stage_timer_enter(API_WRITE);
    size_t start = task->out->size + task->held_bytes;
    TRY(job->sink->write_block(task, room, count));
    TRY(charge(task, &job->reply_bytes, task->out->size + task->held_bytes - start, LIMIT_REPLY_BYTES));
    task->points_done += count;
    return context_spend(task->context, count);
}

static void close_task(slice_task *task) {
    for (size_t layer = 0; layer < point_job_layers(task->job); layer++)
        converter_release(&task->converters[layer]);
    if (task->operator_state)
        task->job->operation->close_slice(task);
    if (task->sink_state)
        task->job->sink->close_slice(task);
    trigon_memory_free(task->source_block);
}

static trigon_status run_slice(void *data, size_t index, text_buffer *out) {
    point_job *job = data;
    const format_source *source = &job->format->source;
    trigon_point room[POINT_BLOCK];
    block_answer one;
    SCOPED block_answer *several = NULL;
    if (point_job_layers(job) > 1)
        TRY(ALLOCATE(out->context, &several, point_job_layers(job)));
    SCOPED_BY(close_task)
    slice_task task = {.job = job, .context = out->context, .index = index, .room = room, .out = out};
    stage_timer_enter(API_PARSE);
    TRY(source->load_slice(&task));
    if (job->sink->begin_slice)
        TRY(job->sink->begin_slice(&task));
    while (task.unread.text.data || task.unread.count)
        TRY(run_block(&task, several ? several : &one));
    if (job->sink->end_slice)
        job->sink->end_slice(&task);
    if (source->unload_slice)
        source->unload_slice(&task);
    return out->status;
}

static trigon_status take_chunk(void *data, text_buffer *chunk) {
    point_job *job = data;
    return job->sink->take_slice(job, (text_span){chunk->data, chunk->size});
}

/* A lone slice writes straight into the reply, so that a small reply is one chunk. More are shared among
 * threads, a chunk each, and only a window of those chunks is in memory at a time. */
static trigon_status run_slices(point_job *job, text_buffer *reply) {
    if (job->slice_count == 0)
        return TRIGON_OK;
    if (job->sink->take_slice)
        return chunks_gather(job->call, job->slice_count, run_slice, take_chunk, job);
    if (job->slice_count == 1) {
        TRY(run_slice(job, 0, reply));
        return call_send_if_full(job->call, reply);
    }
    TRY(call_send(job->call, reply));
    return chunks_send(job->call, job->slice_count, run_slice, job);
}

static trigon_status open_transforms(point_job *job) {
    for (size_t layer = 0; layer < point_job_layers(job); layer++) {
        point_transform *transform = &job->transforms[layer];
        TRY(transform_open(job->call, job->form->layers->items[layer], &job->hints, transform));
        if (transform->to && job->form->has_distances && !job->form->in_metres)
            call_warn(job->call, "distance_in_layer_units",
                      "the points were converted, but `nearest` and the distances are in the layer's units; "
                      "`nearest_m` is in metres");
    }
    return TRIGON_OK;
}

static trigon_status run_job(point_job *job) {
    api_call *call = job->call;
    const format_source *source = &job->format->source;
    SCOPED text_buffer reply = {.context = call->context};
    if (point_job_columns(job) > 0 && !source->read_number)
        return REFUSE(call->context, PROBLEM_BAD_OPTION, NULL,
                      "`sum` needs a JSON or CSV body, which can hold values");
    stage_timer_enter(API_PARSE);
    TRY(crs_require(call->context, "crs", option_text(&job->options[SLOT_CRS]), &job->hints.crs));
    TRY(source->open(job));
    TRY(open_transforms(job));
    if (job->sink->open) {
        stage_timer_enter(API_WRITE);
        TRY(job->sink->open(job, &reply));
    }
    TRY(run_slices(job, &reply));
    for (size_t layer = 0; layer < point_job_layers(job); layer++)
        transform_warn(call, &job->transforms[layer]);
    if (job->has_skipped_cells)
        call_warn(call, "skipped_cells",
                  "a cell that cannot be read matches no region, or adds nothing to its sum");
    stage_timer_enter(API_WRITE);
    if (source->add_headers)
        source->add_headers(job);
    return job->sink->finish(job, &reply);
}

trigon_status point_job_run(point_job *job) {
    job->shares = 1 + (job->format->streams ? job->call->request->body_size / LIMIT_CSV_SHARE_BYTES : 0);
    trigon_status status = run_job(job);
    for (size_t layer = 0; layer < point_job_layers(job); layer++)
        transform_free(&job->transforms[layer]);
    crs_release(&job->hints.crs);
    if (job->sink_state)
        job->sink->close(job);
    if (job->source_state)
        job->format->source.close(job);
    return status;
}
