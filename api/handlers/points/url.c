/* One point in the query string, answered with a JSON object. */
#include "api/formats/json/writer.h"
#include "api/handlers/points/formats.h"
#include "api/handlers/points/json_reply.h"

#include <math.h>

static trigon_status read_options(api_call *call, const option_row *table, option_value *options) {
    TRY(options_from_query(call, table, options));
    bool x_is_over = fabs(options[SLOT_X].number) > TRIGON_MAX_MAGNITUDE;
    if (x_is_over || fabs(options[SLOT_Y].number) > TRIGON_MAX_MAGNITUDE)
        return REFUSE(call->context, PROBLEM_BAD_COORDINATE, NULL,
                      "`%s` is over 2^120 (about 1.3e36) in magnitude", x_is_over ? "x" : "y");
    return TRIGON_OK;
}

static trigon_status open_source(point_job *job) {
    const option_value *x = &job->options[SLOT_X], *y = &job->options[SLOT_Y];
    job->slice_count = 1;
    if (strcmp(x->name, "x") != 0 && strcmp(y->name, "y") != 0) {
        job->is_named_degrees = point_fits_degrees((trigon_point){x->number, y->number});
        job->transform.expects_degrees = box_fits_degrees(job->form->layer->box);
    }
    return TRIGON_OK;
}

static trigon_status load_slice(slice_task *task) {
    const option_value *options = task->job->options;
    *task->room = (trigon_point){options[SLOT_X].number, options[SLOT_Y].number};
    task->unread = (point_slice){.points = task->room, .count = 1};
    return TRIGON_OK;
}

static trigon_status write_block(slice_task *task, const block_answer *answer, size_t count) {
    text_buffer *out = task->out;
    json_begin_document(out);
    json_write_name(out, "match");
    TRY(json_reply_write_matches(task->job->form, answer, count, out));
    json_write_boolean(out, "on_boundary", answer->on_boundary[0]);
    if (task->job->form->has_distances)
        json_write_number(out, "distance", answer->distances[0]);
    return out->status;
}

const point_format url_points = {
    .option_bit = FOR_URL,
    .read_options = read_options,
    .source = {.open = open_source, .load_slice = load_slice},
    .sink = {.write_block = write_block, .finish = json_reply_finish},
};
