#include "api/locate/batch.h"
#include "api/request/chunks.h"

/* A shorter text is copied, so that a small reply is one chunk. */
#define LEAST_CHUNK_BYTES 4096

typedef struct {
    text_buffer text, distances;
    index_vector on_boundary; /* counted from the slice's first point */
    size_t point_count;
} slice_answer;

typedef struct {
    locate_query *query;
    const point_source *source;
    slice_answer *answers;
} json_job;

/* Ends a list whose items were each written with a comma. */
static void close_list(text_buffer *out) {
    if (out->status == TRIGON_OK && out->size && out->data[out->size - 1] == ',')
        out->size--;
    text_add(out, "]");
}

/* Writes each point's answer and a comma. */
static trigon_status write_matches(const locate_query *query, const block_answer *found, size_t count,
                                   text_buffer *out) {
    if (!query->matches_all)
        return selection_write(&query->selection, found->handles, count, out);
    for (size_t point = 0; point < count; point++) {
        const int32_t *handles;
        size_t listed = block_answer_list(found, point, &handles);
        text_add(out, "[");
        TRY(selection_write(&query->selection, handles, listed, out));
        close_list(out);
        text_add(out, ",");
    }
    return out->status;
}

static void free_block(block_answer *found) {
    trigon_matches_free(&found->all);
}

trigon_status locate_write_one(locate_query *query, trigon_point point, text_buffer *out) {
    SCOPED_BY(free_block) block_answer found;
    found.all = (trigon_matches){0};
    TRY(locate_block(out->context, query, &point, 1, &found));
    text_add(out, "\"match\":");
    TRY(write_matches(query, &found, 1, out));
    text_add(out, found.on_boundary[0] ? "\"on_boundary\":true" : "\"on_boundary\":false");
    if (query->seeks_nearest) {
        text_add(out, ",\"distance\":");
        text_add_number_or_null(out, found.distances[0]);
    }
    return out->status;
}

static trigon_status answer_block(locate_query *query, const trigon_point *points, size_t count,
                                  slice_answer *answer) {
    trigon_context *context = answer->text.context;
    SCOPED_BY(free_block) block_answer found;
    found.all = (trigon_matches){0};
    TRY(locate_block(context, query, points, count, &found));
    size_t start = answer->text.size + answer->distances.size;
    TRY(write_matches(query, &found, count, &answer->text));
    for (size_t point = 0; query->seeks_nearest && point < count; point++) {
        text_add_number_or_null(&answer->distances, found.distances[point]);
        text_add(&answer->distances, ",");
    }
    TRY(answer->distances.status);
    size_t written = answer->text.size + answer->distances.size - start;
    if (atomic_fetch_add(&query->reply_bytes, written) + written > LIMIT_REPLY_BYTES)
        return selection_refuse_size(context);
    const bool *on_boundary = found.on_boundary, *end = on_boundary + count;
    for (const bool *at = on_boundary; (at = memchr(at, true, (size_t)(end - at))); at++)
        TRY(VECTOR_PUSH(context, &answer->on_boundary,
                        (uint32_t)(answer->point_count + (size_t)(at - on_boundary))));
    answer->point_count += count;
    return context_spend(context, count);
}

static trigon_status answer_slice(trigon_context *context, void *data, size_t index) {
    json_job *job = data;
    point_slice slice = job->source->slices.items[index];
    slice_answer *answer = &job->answers[index];
    answer->text.context = answer->distances.context = context;
    /* Room for short labels. What is left over goes back below, and serves the next slice. */
    text_reserve(&answer->text, slice.text.size / 2 + slice.count * 8);
    for (;;) {
        trigon_point room[POINT_BLOCK];
        const trigon_point *points;
        size_t count;
        meter_enter(API_PARSE);
        TRY(points_next_block(context, &slice, room, &points, &count));
        if (count == 0)
            break;
        TRY(answer_block(job->query, points, count, answer));
    }
    if (job->source->slices.count > 1)
        text_trim(&answer->text, 0);
    return answer->text.status;
}

static void free_job(json_job *job) {
    for (size_t index = 0; job->answers && index < job->source->slices.count; index++) {
        trigon_memory_free(job->answers[index].text.data);
        trigon_memory_free(job->answers[index].distances.data);
        VECTOR_FREE(&job->answers[index].on_boundary);
    }
    trigon_memory_free(job->answers);
}

/* Joins the slices' matches, or their distances. */
static trigon_status join_slices(api_call *call, const json_job *job, bool distances, text_buffer *reply) {
    text_add(reply, distances ? ",\"distances\":[" : "\"matches\":[");
    for (size_t index = 0, count = job->source->slices.count; index < count; index++) {
        text_buffer *text = distances ? &job->answers[index].distances : &job->answers[index].text;
        text->size -= index + 1 == count; /* the last comma */
        if (text->size < LEAST_CHUNK_BYTES) {
            text_add_span(reply, (text_span){text->data, text->size});
        } else {
            TRY(call_send(call, reply));
            TRY(call_send(call, text));
        }
    }
    text_add(reply, "]");
    return TRIGON_OK;
}

static void write_on_boundary(const json_job *job, text_buffer *reply) {
    text_add(reply, ",\"on_boundary\":[");
    for (size_t index = 0, first = 0; index < job->source->slices.count; index++) {
        slice_answer *answer = &job->answers[index];
        for (size_t item = 0; item < answer->on_boundary.count; item++) {
            text_add_integer(reply, first + answer->on_boundary.items[item]);
            text_add(reply, ",");
        }
        VECTOR_FREE(&answer->on_boundary);
        first += answer->point_count;
    }
    close_list(reply);
}

trigon_status locate_write_json(api_call *call, locate_query *query, const point_source *source,
                                text_buffer *reply) {
    SCOPED_BY(free_job) json_job job = {query, source, NULL};
    TRY(ALLOCATE_ZEROED(call->context, &job.answers, source->slices.count));
    TRY(meter_parallel(call->context, source->slices.count, answer_slice, &job));
    meter_enter(API_WRITE);
    TRY(join_slices(call, &job, false, reply));
    write_on_boundary(&job, reply);
    if (query->seeks_nearest)
        TRY(join_slices(call, &job, true, reply));
    return reply->status;
}

typedef struct {
    locate_query *query;
    const trigon_point *origin; /* the body's first point */
    const point_slice *slices;  /* of the window */
    int32_t *regions;
} binary_job;

static trigon_status answer_binary_slice(trigon_context *context, void *data, size_t index) {
    const binary_job *job = data;
    const point_slice *slice = &job->slices[index];
    const region_layer *layer = job->query->layer;
    for (size_t start = 0; start < slice->count; start += POINT_BLOCK) {
        size_t first = (size_t)(slice->points - job->slices->points) + start;
        size_t count = slice->count - start < POINT_BLOCK ? slice->count - start : POINT_BLOCK;
        block_answer found;
        trigon_status status = locate_block(context, job->query, slice->points + start, count, &found);
        if (status == TRIGON_BAD_COORDINATE) {
            size_t point = (size_t)(slice->points - job->origin) + start + context->error.vertex;
            return REFUSE(
                context, PROBLEM_BAD_COORDINATE, NULL,
                "point %zu, at byte %zu, is over 2^120 in magnitude; points are little-endian float64", point,
                point * sizeof(trigon_point));
        }
        TRY(status);
        for (size_t point = 0; !layer_handles_are_positions(layer) && point < count; point++)
            found.handles[point] = layer_position(layer, found.handles[point]);
        memcpy(job->regions + first, found.handles, count * sizeof *found.handles);
    }
    return context_spend(context, slice->count);
}

/* The slices of a window write into one chunk, since their sizes are known. */
trigon_status locate_send_binary(api_call *call, locate_query *query, const point_source *source) {
    meter_enter(API_COMPUTE);
    SCOPED text_buffer reply = {.context = call->context};
    const point_slice *slices = source->slices.items;
    for (size_t first = 0, next = 0; first < source->slices.count; first = next) {
        size_t bytes = 0;
        while (next < source->slices.count && bytes < chunks_window_bytes(call))
            bytes += slices[next++].count * sizeof(int32_t);
        binary_job job = {query, slices->points, slices + first, (int32_t *)text_reserve(&reply, bytes)};
        TRY(reply.status);
        reply.size = bytes;
        TRY(meter_parallel(call->context, next - first, answer_binary_slice, &job));
        TRY(call_send(call, &reply));
    }
    return call_finish(call, MEDIA_BINARY, &reply);
}
