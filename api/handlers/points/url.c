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
    job->hints.has_degree_names = strcmp(x->name, "x") != 0 && strcmp(y->name, "y") != 0;
    job->hints.is_named_degrees =
        job->hints.has_degree_names && (point_fits_degrees((trigon_point){x->number, y->number}) ||
                                        point_fits_degrees((trigon_point){y->number, x->number}));
    return TRIGON_OK;
}

static trigon_status load_slice(slice_task *task) {
    const option_value *options = task->job->options;
    *task->room = (trigon_point){options[SLOT_X].number, options[SLOT_Y].number};
    task->unread = (point_slice){.points = task->room, .count = 1};
    return TRIGON_OK;
}

static trigon_status write_block(slice_task *task, const block_answer *answers, size_t count) {
    const answer_form *form = task->job->form;
    text_buffer *out = task->out;
    for (size_t layer = 0; layer < form->layers->count; layer++) {
        json_reply_begin_layer(form, layer, out);
        json_write_name(out, "match");
        TRY(json_reply_write_matches(form, layer, &answers[layer], count, out));
        json_write_boolean(out, "on_boundary", answers[layer].on_boundary[0]);
        if (form->has_distances)
            json_write_number(out, "distance", answers[layer].distances[0]);
        json_reply_end_layer(form, layer, out);
    }
    return out->status;
}

const point_format url_points = {
    .option_bit = FOR_URL,
    .read_options = read_options,
    .source = {.open = open_source, .load_slice = load_slice},
    .sink = {.write_block = write_block, .finish = json_reply_finish},
};
