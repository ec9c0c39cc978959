/* Points in a JSON object of options, answered with an object of arrays. */
#include "api/formats/csv/header.h"
#include "api/formats/json/writer.h"
#include "api/handlers/points/formats.h"
#include "api/handlers/points/json_reply.h"
#include "core/space/box.h"

/* A shorter text is copied, so that a small reply is one chunk. */
#define LEAST_CHUNK_BYTES 4096

/* What a slice adds to the arrays that follow `matches`. The sink's state is one for each slice. */
typedef struct {
    text_buffer distances;
    index_vector on_boundary; /* counted from the slice's first point */
    size_t point_count;
} held_answers;

static trigon_status read_options(api_call *call, const option_row *table, option_value *options) {
    if (!header_seems_present((text_span){call->request->body, call->request->body_size}))
        return options_from_request(call, table, options);
    return REFUSE(
        call->context, PROBLEM_MALFORMED_JSON, call->request->body,
        "the body looks like CSV; send that to /v1/layers/%.40s/locate with `Content-Type: text/csv`, "
        "and with --data-binary if you use curl",
        *call->name ? call->name : "{name}");
}

static trigon_status open_source(point_job *job) {
    point_source *source;
    TRY(ALLOCATE_ZEROED(job->call->context, &source, 1));
    job->source_state = source;
    TRY(points_from_json(job->call->context, job->options[SLOT_POINTS].json, source));
    job->slice_count = source->slices.count;
    if (!source->set.crs || job->transform.from)
        return TRIGON_OK;
    trigon_box box = BOX_EMPTY;
    for (const trigon_point *point = source->parsed.items;
         point < source->parsed.items + source->parsed.count; point++)
        box = isnan(point->x) ? box : box_add(box, *point);
    return query_crs_from_geometry(job->call->context, job->form->layer, &source->set, box,
                                   &job->transform.from);
}

static trigon_status load_slice(slice_task *task) {
    const point_source *source = task->job->source_state;
    task->unread = source->slices.items[task->index];
    return TRIGON_OK;
}

static void close_source(point_job *job) {
    points_free(job->source_state);
    trigon_memory_free(job->source_state);
}

static held_answers *held_for(const point_job *job, size_t slice) {
    return (held_answers *)job->sink_state + slice;
}

static trigon_status open_sink(point_job *job, text_buffer *reply) {
    held_answers *held;
    TRY(ALLOCATE_ZEROED(job->call->context, &held, job->slice_count));
    job->sink_state = held;
    json_begin_document(reply);
    json_begin_array(reply, "matches");
    return reply->status;
}

static trigon_status begin_slice(slice_task *task) {
    held_for(task->job, task->index)->distances.context = task->context;
    /* Room for short labels. What is left over goes back before a chunk is sent. */
    text_reserve(task->out, task->unread.text.size / 2 + task->unread.count * 8);
    return task->out->status;
}

static trigon_status write_block(slice_task *task, const block_answer *answer, size_t count) {
    const answer_form *form = task->job->form;
    held_answers *held = held_for(task->job, task->index);
    TRY(json_reply_write_matches(form, answer, count, task->out));
    for (size_t point = 0; form->has_distances && point < count; point++) {
        text_add_number_or_null(&held->distances, answer->distances[point]);
        text_add(&held->distances, ",");
    }
    TRY(held->distances.status);
    task->held_bytes = held->distances.size;
    const bool *on_boundary = answer->on_boundary, *end = on_boundary + count;
    for (const bool *at = on_boundary; (at = memchr(at, true, (size_t)(end - at))); at++)
        TRY(VECTOR_PUSH(task->context, &held->on_boundary,
                        (uint32_t)(task->points_done + (size_t)(at - on_boundary))));
    return TRIGON_OK;
}

static void end_slice(const slice_task *task) {
    held_for(task->job, task->index)->point_count = task->points_done;
    task->out->size -= task->index + 1 == task->job->slice_count; /* the last comma */
}

static void write_on_boundary(const point_job *job, text_buffer *reply) {
    json_begin_array(reply, "on_boundary");
    for (size_t slice = 0, first = 0; slice < job->slice_count; slice++) {
        held_answers *held = held_for(job, slice);
        for (size_t item = 0; item < held->on_boundary.count; item++)
            json_write_integer(reply, NULL, first + held->on_boundary.items[item]);
        VECTOR_FREE(&held->on_boundary);
        first += held->point_count;
    }
    json_end_array(reply);
}

static trigon_status write_distances(const point_job *job, text_buffer *reply) {
    json_begin_array(reply, "distances");
    for (size_t slice = 0; slice < job->slice_count; slice++) {
        text_buffer *text = &held_for(job, slice)->distances;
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
    write_on_boundary(job, reply);
    if (job->form->has_distances)
        TRY(write_distances(job, reply));
    return json_reply_finish(job, reply);
}

static void close_sink(point_job *job) {
    for (size_t slice = 0; slice < job->slice_count; slice++) {
        trigon_memory_free(held_for(job, slice)->distances.data);
        VECTOR_FREE(&held_for(job, slice)->on_boundary);
    }
    trigon_memory_free(job->sink_state);
}

const point_format json_points = {
    .media_type = MEDIA_JSON,
    .option_bit = FOR_JSON,
    .read_options = read_options,
    .source = {.open = open_source, .load_slice = load_slice, .close = close_source},
    .sink = {.open = open_sink,
             .begin_slice = begin_slice,
             .write_block = write_block,
             .end_slice = end_slice,
             .finish = finish,
             .close = close_sink},
};
