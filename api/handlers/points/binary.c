/* Pairs of little-endian float64, answered with an int32 for each point and layer: its region's index, or -1.
 */
#include "api/handlers/points/formats.h"
#include "api/handlers/request/chunks.h"

#include <sys/param.h>

#define WANTED_SLICES 128
#define LEAST_WINDOW_SLICES 64

/* Each slice becomes a chunk, and the server copies a reply that has hundreds of them. So a large body gets
 * longer slices, as long as a window still has enough for every thread. */
static size_t slice_points(const point_job *job) {
    const api_call *call = job->call;
    size_t wanted = call->request->body_size / sizeof(trigon_point) / WANTED_SLICES;
    size_t most = chunks_window_bytes(call) / (point_job_layers(job) * sizeof(int32_t)) / LEAST_WINDOW_SLICES;
    return MAX(MIN(wanted, most), POINT_SLICE);
}

static trigon_status open_source(point_job *job) {
    size_t size = job->call->request->body_size, length = slice_points(job);
    TRY(points_check_binary(job->call->context, size));
    job->slice_count = (size / sizeof(trigon_point) + length - 1) / length;
    return TRIGON_OK;
}

/* A body is aligned, so the points are read where they lie. */
static trigon_status load_slice(slice_task *task) {
    const api_request *request = task->job->call->request;
    size_t length = slice_points(task->job);
    size_t first = task->index * length, left = request->body_size / sizeof(trigon_point) - first;
    task->unread =
        (point_slice){.points = (const trigon_point *)request->body + first, .count = MIN(left, length)};
    return TRIGON_OK;
}

static trigon_status blame(const slice_task *task, size_t point) {
    trigon_error error = task->context->error;
    point += task->index * slice_points(task->job);
    if (error.status != TRIGON_BAD_COORDINATE)
        return REFUSE(task->context, PROBLEM_BAD_COORDINATE, NULL, "point %zu: %s", point, error.detail);
    return REFUSE(task->context, PROBLEM_BAD_COORDINATE, NULL,
                  "point %zu, at byte %zu, is over 2^120 in magnitude; points are little-endian float64",
                  point, point * sizeof(trigon_point));
}

static trigon_status open_sink(point_job *job, text_buffer *reply) {
    const option_value *options = job->options;
    if (options[SLOT_MATCH].choice == MATCH_ALL)
        return REFUSE(reply->context, PROBLEM_BAD_OPTION, NULL,
                      "`match=all` needs a JSON body: a binary reply has one index for each point");
    if (options[SLOT_FIELDS].given)
        return REFUSE(
            reply->context, PROBLEM_BAD_OPTION, NULL,
            "`fields` needs a JSON body: a binary reply has only indexes, which GET regions?geometry=false "
            "explains");
    if (options[SLOT_SELECT].given && strcmp(options[SLOT_SELECT].text, "index") != 0)
        return REFUSE(reply->context, PROBLEM_BAD_OPTION, NULL,
                      "`select=%.40s` needs a JSON body: a binary reply has only indexes",
                      options[SLOT_SELECT].text);
    return TRIGON_OK;
}

static trigon_status begin_slice(slice_task *task) {
    text_reserve(task->out, task->unread.count * point_job_layers(task->job) * sizeof(int32_t));
    return task->out->status;
}

static trigon_status write_block(slice_task *task, const block_answer *answers, size_t count) {
    const layer_list *layers = task->job->form->layers;
    size_t size = count * layers->count * sizeof(int32_t);
    char *out = text_reserve(task->out, size);
    TRY(task->out->status);
    task->out->size += size;
    if (layers->count == 1 && layer_handles_are_positions(*layers->items)) {
        memcpy(out, answers->handles, size);
        return TRIGON_OK;
    }
    for (size_t layer = 0; layer < layers->count; layer++)
        for (size_t point = 0; point < count; point++) {
            int32_t position = layer_position(layers->items[layer], answers[layer].handles[point]);
            memcpy(out + (point * layers->count + layer) * sizeof position, &position, sizeof position);
        }
    return TRIGON_OK;
}

static trigon_status finish(const point_job *job, text_buffer *reply) {
    point_job_add_version_header(job);
    return call_finish(job->call, MEDIA_BINARY, reply);
}

const point_format binary_points = {
    .media_type = MEDIA_BINARY,
    .option_bit = FOR_BINARY,
    .streams = true,
    .read_options = options_from_query,
    .source = {.open = open_source, .load_slice = load_slice, .blame = blame},
    .sink = {.open = open_sink, .begin_slice = begin_slice, .write_block = write_block, .finish = finish},
};
