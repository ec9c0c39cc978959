#include "api/handlers/track/job.h"
#include "api/handlers/request/array_writer.h"
#include "api/handlers/request/chunks.h"

/* A thread takes whole tracks until it has this many fixes, of which a track itself counts as some. */
#define CHUNK_FIXES 16384
#define TRACK_FIXES 16
#define UNCOUNTED_BYTES 65536
/* As seconds since 1970 this is in the year 5138, and as milliseconds in 1973. */
#define HUGE_TIME 1e11

void track_job_free(track_job *job) {
    selection_free(job->form.selections);
    VECTOR_FREE(&job->tracks);
    VECTOR_FREE(&job->fixes);
    VECTOR_FREE(&job->chunk_starts);
}

static void close_worker(track_worker *worker) {
    tracker_close(&worker->follower);
    state_codec_close(&worker->states);
    converter_release(&worker->to_layer);
    converter_release(&worker->to_request);
    converter_release(&worker->to_degrees);
    VECTOR_FREE(&worker->sources);
    layer_list_free(&worker->view);
    trigon_memory_free(worker->scratch.data);
}

static trigon_status use_layer(track_worker *worker, const region_layer *layer) {
    TRY(VECTOR_RESIZE(worker->out->context, &worker->sources, layer->segment_count));
    for (size_t index = 0; index < layer->segment_count; index++) {
        const live_segment *live = &layer->segments[index];
        index_view view = {&live->segment->index, .mask = live->mask ? live->mask->words : NULL,
                           .ground = worker->fences.ground};
        worker->sources.items[index] =
            (fence_source){view, live->first_handle, live->segment->contents.keys.items};
    }
    worker->fences.sources = worker->sources.items;
    worker->fences.count = layer->segment_count;
    return TRIGON_OK;
}

static bool needs_metres(const track_job *job, const region_layer *layer) {
    bool needs = job->rules.margin_in_metres || job->rules.lengths_in_metres;
    for (size_t index = 0; index < layer->segment_count; index++)
        needs |= layer->segments[index].segment->index.discs.count_in_metres > 0;
    return needs;
}

static trigon_status open_worker(track_worker *worker) {
    trigon_context *context = worker->out->context;
    const track_job *job = worker->job;
    const region_layer *layer = *job->form.layers->items;
    worker->follower = tracker_open(context, &worker->fences, job->rules);
    worker->states = state_codec_open(context, layer);
    TRY(converter_acquire(context, job->transform->to, job->transform->from, &worker->to_request));
    if (crs_kind_of(layer->crs) == CRS_PROJECTED && needs_metres(job, layer)) {
        TRY(converter_acquire(context, layer->crs, &crs_wgs84, &worker->to_degrees));
        worker->ground = converter_ground(worker->to_degrees);
        worker->fences.ground = &worker->ground;
    }
    return use_layer(worker, layer);
}

/* Tracks in a row with the same filter share a view. */
static trigon_status use_filter(track_worker *worker, text_span filter) {
    const region_layer *layer = *worker->job->form.layers->items;
    if (filter.data && worker->filter.data ? text_equal(filter, worker->filter)
                                           : filter.data == worker->filter.data)
        return TRIGON_OK;
    layer_list_free(&worker->view);
    worker->view.count = 0;
    worker->filter = filter;
    if (!filter.data)
        return use_layer(worker, layer);
    TRY(layer_create_view(worker->out->context, layer, worker->view.items));
    worker->view.count = 1;
    TRY(worker->job->format->apply_filter(worker, filter, &worker->view));
    return use_layer(worker, *worker->view.items);
}

trigon_status track_worker_follow(track_worker *worker, const track_input *track,
                                  const trigon_track_state *state, trigon_track_result *result) {
    track_job *job = worker->job;
    TRY(use_filter(worker, track->filter));
    TRY(tracker_follow(&worker->follower, state, job->fixes.items + track->first, track->count, result));
    if (result->stale_fixes > 0)
        job->has_stale_fixes = true;
    if (!track->has_timestamps && track->count > 0 && result->state.fix.time > HUGE_TIME)
        job->has_huge_times = true;
    return TRIGON_OK;
}

trigon_point track_worker_place(const track_worker *worker, trigon_point at) {
    return worker->to_request ? converter_map(worker->to_request, at) : at;
}

static trigon_status count_bytes(track_worker *worker) {
    size_t added = worker->out->size - worker->counted_bytes;
    worker->counted_bytes = worker->out->size;
    TRY(worker->out->status);
    if (atomic_fetch_add(&worker->job->reply_bytes, added) + added > LIMIT_REPLY_BYTES)
        return reply_refuse_size(worker->out->context);
    return context_spend(worker->out->context, added / 4);
}

trigon_status track_worker_count_bytes(track_worker *worker) {
    return worker->out->size - worker->counted_bytes < UNCOUNTED_BYTES ? TRIGON_OK : count_bytes(worker);
}

/* Puts the track's name before a refusal's detail. */
static trigon_status blame_track(const track_worker *worker, size_t index, trigon_status status) {
    trigon_context *context = worker->out->context;
    const track_input *track = &worker->job->tracks.items[index];
    if (status < REFUSAL_FIRST_STATUS && status != TRIGON_TOO_LARGE)
        return status;
    api_error error = api_error_get(context);
    const char *at = error.at                                      ? error.at
                     : status == REFUSAL_STATUS(PROBLEM_BAD_STATE) ? track->state.data
                                                                   : track->at;
    if (track->id.data)
        context_record(context, status, "track %.*s: %s", TEXT_QUOTED(track->id), error.cause.detail);
    else
        context_record(context, status, "track %zu: %s", index, error.cause.detail);
    context->error_place = at;
    return status;
}

static trigon_status run_chunk(void *data, size_t chunk, text_buffer *out) {
    track_job *job = data;
    SCOPED_BY(close_worker)
    track_worker worker = {
        .job = job, .out = out, .scratch.context = out->context, .counted_bytes = out->size};
    stage_timer_enter(API_COMPUTE);
    TRY(open_worker(&worker));
    for (size_t index = job->chunk_starts.items[chunk]; index < job->chunk_starts.items[chunk + 1]; index++) {
        trigon_status status = job->format->answer(&worker, &job->tracks.items[index]);
        if (status != TRIGON_OK)
            return blame_track(&worker, index, status);
    }
    if (worker.follower.has_long_leg)
        job->has_long_legs = true;
    return count_bytes(&worker);
}

static void warn_of_tracks(const track_job *job) {
    const region_layer *layer = *job->form.layers->items;
    if (job->has_stale_fixes)
        call_warn(job->call, "stale_fix",
                  "a fix is no later than its track's state, or has the time of another, and was skipped");
    if (job->lacks_zones)
        call_warn(job->call, "no_time_zone", "a time has no zone, and was read as UTC");
    if (job->has_huge_times)
        call_warn(job->call, "looks_like_milliseconds", "a time is over 1e11, but was read as seconds");
    if (job->has_long_legs && crs_kind_of(layer_effective_crs(layer)) == CRS_DEGREES)
        call_warn(
            job->call, "antimeridian",
            "a track moves over 180 degrees of longitude between two fixes, and went the long way round; "
            "upload the layer with antimeridian=wrap");
}

trigon_status track_job_run(track_job *job, text_buffer *reply) {
    trigon_context *context = job->call->context;
    TRY(VECTOR_RESERVE(context, &job->fixes, job->fixes.count));
    for (size_t index = 0, weight = CHUNK_FIXES; index < job->tracks.count; index++) {
        if (weight >= CHUNK_FIXES) {
            TRY(VECTOR_PUSH(context, &job->chunk_starts, index));
            weight = 0;
        }
        weight += TRACK_FIXES + job->tracks.items[index].count;
    }
    size_t chunks = job->chunk_starts.count;
    TRY(VECTOR_PUSH(context, &job->chunk_starts, job->tracks.count));
    if (chunks == 1) {
        TRY(run_chunk(job, 0, reply));
    } else if (chunks > 1) {
        TRY(call_send(job->call, reply));
        TRY(chunks_send(job->call, chunks, run_chunk, job));
    }
    warn_of_tracks(job);
    stage_timer_enter(API_WRITE);
    return TRIGON_OK;
}
