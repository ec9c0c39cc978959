/* Points in a JSON object of options, answered with an object of arrays. */
#include "api/formats/json/writer.h"
#include "api/handlers/points/formats.h"
#include "api/handlers/points/json_reply.h"
#include "api/handlers/points/json_source.h"

/* A shorter text is copied, so that a small reply is one chunk. */
#define LEAST_CHUNK_BYTES 4096

enum {
    HELD_MATCHES,
    HELD_DISTANCES,
    HELD_TEXTS
};

/* What a slice adds to one layer's arrays. Only the first layer's matches can be sent at once. The sink's
 * state is one of these for each slice and layer. */
typedef struct {
    text_buffer texts[HELD_TEXTS];
    index_vector on_boundary; /* counted from the slice's first point */
    size_t point_count;
} held_answers;

static held_answers *held_for(const point_job *job, size_t slice, size_t layer) {
    return (held_answers *)job->sink_state + slice * point_job_layers(job) + layer;
}

static text_buffer *matches_of(const slice_task *task, size_t layer) {
    return layer ? &held_for(task->job, task->index, layer)->texts[HELD_MATCHES] : task->out;
}

static trigon_status open_sink(point_job *job, text_buffer *reply) {
    held_answers *held;
    TRY(ALLOCATE_ZEROED(job->call->context, &held, job->slice_count * point_job_layers(job)));
    job->sink_state = held;
    json_reply_begin_layer(job->form, 0, reply);
    json_begin_array(reply, "matches");
    return reply->status;
}

static trigon_status begin_slice(slice_task *task) {
    for (size_t layer = 0; layer < point_job_layers(task->job); layer++) {
        held_answers *held = held_for(task->job, task->index, layer);
        held->texts[HELD_MATCHES].context = held->texts[HELD_DISTANCES].context = task->context;
        /* Room for short labels. What is left over goes back at the slice's end. */
        text_reserve(matches_of(task, layer), task->unread.text.size / 2 + task->unread.count * 8);
        TRY(matches_of(task, layer)->status);
    }
    return TRIGON_OK;
}

static trigon_status write_layer(slice_task *task, size_t layer, const block_answer *answer, size_t count) {
    const answer_form *form = task->job->form;
    held_answers *held = held_for(task->job, task->index, layer);
    text_buffer *distances = &held->texts[HELD_DISTANCES];
    TRY(json_reply_write_matches(form, layer, answer, count, matches_of(task, layer)));
    for (size_t point = 0; form->has_distances && point < count; point++) {
        text_add_number_or_null(distances, answer->distances[point]);
        text_add(distances, ",");
    }
    TRY(distances->status);
    task->held_bytes += distances->size + held->texts[HELD_MATCHES].size;
    const bool *on_boundary = answer->on_boundary, *end = on_boundary + count;
    for (const bool *at = on_boundary; (at = memchr(at, true, (size_t)(end - at))); at++)
        TRY(VECTOR_PUSH(task->context, &held->on_boundary,
                        (uint32_t)(task->points_done + (size_t)(at - on_boundary))));
    return TRIGON_OK;
}

static trigon_status write_block(slice_task *task, const block_answer *answers, size_t count) {
    task->held_bytes = 0;
    for (size_t layer = 0; layer < point_job_layers(task->job); layer++)
        TRY(write_layer(task, layer, &answers[layer], count));
    return TRIGON_OK;
}

static void end_slice(const slice_task *task) {
    for (size_t layer = 0; layer < point_job_layers(task->job); layer++) {
        held_for(task->job, task->index, layer)->point_count = task->points_done;
        if (layer > 0)
            text_trim(matches_of(task, layer), 0);
    }
    task->out->size -= task->index + 1 == task->job->slice_count; /* the last comma */
}

static void write_on_boundary(const point_job *job, size_t layer, text_buffer *reply) {
    json_begin_array(reply, "on_boundary");
    for (size_t slice = 0, first = 0; slice < job->slice_count; slice++) {
        held_answers *held = held_for(job, slice, layer);
        for (size_t item = 0; item < held->on_boundary.count; item++)
            json_write_integer(reply, NULL, first + held->on_boundary.items[item]);
        VECTOR_FREE(&held->on_boundary);
        first += held->point_count;
    }
    json_end_array(reply);
}

static trigon_status write_held(const point_job *job, size_t layer, size_t which, text_buffer *reply) {
    json_begin_array(reply, which == HELD_MATCHES ? "matches" : "distances");
    for (size_t slice = 0; slice < job->slice_count; slice++) {
        text_buffer *text = &held_for(job, slice, layer)->texts[which];
        text->size -= slice + 1 == job->slice_count; /* the last comma */
        if (text->size < LEAST_CHUNK_BYTES) {
            text_add_span(reply, (text_span){text->data, text->size});
        } else {
            TRY(call_send(job->call, reply));
            TRY(call_send(job->call, text));
        }
    }
    json_end_array(reply);
    return TRIGON_OK;
}

static trigon_status finish(const point_job *job, text_buffer *reply) {
    json_end_array(reply);
    for (size_t layer = 0; layer < point_job_layers(job); layer++) {
        if (layer > 0) {
            json_reply_begin_layer(job->form, layer, reply);
            TRY(write_held(job, layer, HELD_MATCHES, reply));
        }
        write_on_boundary(job, layer, reply);
        if (job->form->has_distances)
            TRY(write_held(job, layer, HELD_DISTANCES, reply));
        json_reply_end_layer(job->form, layer, reply);
    }
    return json_reply_finish(job, reply);
}

static void close_sink(point_job *job) {
    held_answers *all = job->sink_state;
    for (held_answers *held = all; held < all + job->slice_count * point_job_layers(job); held++) {
        trigon_memory_free(held->texts[HELD_MATCHES].data);
        trigon_memory_free(held->texts[HELD_DISTANCES].data);
        VECTOR_FREE(&held->on_boundary);
    }
    trigon_memory_free(all);
}

const point_format json_points = {
    .media_type = MEDIA_JSON,
    .option_bit = FOR_JSON,
    .read_options = json_source_read_options,
    .source = {.open = json_source_open,
               .load_slice = json_source_load_slice,
               .read_number = json_source_read_number,
               .close = json_source_close},
    .sink = {.open = open_sink,
             .begin_slice = begin_slice,
             .write_block = write_block,
             .end_slice = end_slice,
             .finish = finish,
             .close = close_sink},
};
