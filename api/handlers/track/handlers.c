#include "api/handlers/track/handlers.h"
#include "api/handlers/layers/where.h"
#include "api/handlers/points/formats.h"
#include "api/handlers/track/csv.h"
#include "api/handlers/track/json.h"

static const char *const unit_words[] = {[UNITS_LAYER] = "layer", [UNITS_METRES] = "m", NULL};
static const char *const report_words[] = {[REPORT_EVENTS] = "events", [REPORT_TOTALS] = "totals", NULL};

static const struct {
    unsigned takers;
    option_row row;
} own_options[] = {
    {FOR_JSON, {"tracks", SLOT_TRACKS, OPTION_STREAM, .required = true, .read = json_tracks_read}},
    {FOR_ALL, {"dwell_s", SLOT_DWELL, .kind = OPTION_NUMBER}},
    {FOR_ALL, {"margin", SLOT_MARGIN, .kind = OPTION_NUMBER}},
    {FOR_ALL, {"margin_m", SLOT_MARGIN_M, .kind = OPTION_NUMBER}},
    {FOR_ALL, {"max_gap_s", SLOT_MAX_GAP, .kind = OPTION_NUMBER}},
    {FOR_ALL, {"units", SLOT_UNITS, OPTION_CHOICE, .words = unit_words}},
    {FOR_CSV, {"report", SLOT_REPORT, OPTION_CHOICE, .words = report_words}},
    {FOR_CSV, {"id_column", SLOT_ID_COLUMN, .kind = OPTION_TEXT}},
    {FOR_CSV, {"time_column", SLOT_TIME_COLUMN, .kind = OPTION_TEXT}},
};

#define OWN_OPTIONS (sizeof own_options / sizeof *own_options)

static bool is_for_locate_alone(unsigned slot, const point_format *format) {
    return slot == SLOT_POINTS || slot == SLOT_NEAREST || slot == SLOT_NEAREST_M || slot == SLOT_MATCH ||
           slot == SLOT_BOUNDARY || (slot == SLOT_WHERE_EACH && format != &csv_points);
}

static trigon_status read_options(api_call *call, const point_format *format, option_value *options) {
    option_row shared[POINT_OPTION_ROWS], table[OWN_OPTIONS + POINT_OPTION_ROWS], *end = table;
    for (size_t index = 0; index < OWN_OPTIONS; index++)
        if (own_options[index].takers & format->option_bit)
            *end++ = own_options[index].row;
    point_options_list(format->option_bit, shared);
    for (const option_row *row = shared; row->name; row++)
        if (!is_for_locate_alone(row->slot, format))
            *end++ = *row;
    *end = (option_row){0};
    stage_timer_enter(API_PARSE);
    return format->read_options(call, table, options);
}

/* Leaves *number alone unless the option was given. */
static trigon_status take_amount(trigon_context *context, const option_value *option, double most,
                                 double *number) {
    if (!option->given)
        return TRIGON_OK;
    if (!(option->number >= 0 && option->number <= most))
        return REFUSE(context, PROBLEM_BAD_OPTION, option->json.data, "`%s` must be from 0 to %g",
                      option->name, most);
    *number = option->number;
    return TRIGON_OK;
}

static trigon_status read_rules(trigon_context *context, const option_value *options,
                                const region_layer *layer, trigon_track_options *rules) {
    *rules = trigon_track_defaults();
    rules->margin_in_metres = options[SLOT_MARGIN_M].given;
    rules->lengths_in_metres = options[SLOT_UNITS].choice == UNITS_METRES;
    rules->wraps = layer->wraps;
    rules->event_limit = LIMIT_TRACK_EVENTS;
    if (rules->margin_in_metres && options[SLOT_MARGIN].given)
        return REFUSE(context, PROBLEM_BAD_OPTION, options[SLOT_MARGIN_M].json.data,
                      "give `margin` or `margin_m`, not both");
    TRY(take_amount(context, &options[SLOT_DWELL], TRIGON_MAX_MAGNITUDE, &rules->dwell));
    TRY(take_amount(context, &options[SLOT_MAX_GAP], TRIGON_MAX_MAGNITUDE, &rules->max_gap));
    TRY(take_amount(context, &options[SLOT_MARGIN], TRIGON_MAX_MAGNITUDE, &rules->margin));
    TRY(take_amount(context, &options[SLOT_MARGIN_M], LIMIT_TRACK_MARGIN_METRES, &rules->margin));
    if (layer->region_count > 0 && (rules->margin_in_metres || rules->lengths_in_metres))
        return query_crs_check_layer(context, layer, rules->margin_in_metres ? "margin_m" : "units=m");
    return TRIGON_OK;
}

trigon_status track_in_layer(api_call *call) {
    SCOPED_LAYERS layer_list layers = {0};
    TRY(layer_list_find(call, &layers));
    const point_format *format = point_format_of_body(call);
    if (format == &binary_points)
        return REFUSE(call->context, PROBLEM_UNSUPPORTED_FORMAT, NULL, "send tracks as JSON or as CSV");
    option_value options[TRACK_SLOT_COUNT] = {0};
    SCOPED_BY(track_job_free) track_job job = {call, options, .form.layers = &layers};
    options[SLOT_TRACKS].target = &job;
    TRY(read_options(call, format, options));
    TRY(read_rules(call->context, options, *layers.items, &job.rules));
    TRY(where_apply(call, &options[SLOT_WHERE], &layers));
    TRY(selections_create(call, &layers, &options[SLOT_SELECT], &options[SLOT_FIELDS], job.fixes.count / 8,
                          job.form.selections));
    return format == &csv_points ? csv_tracks_answer(&job) : json_tracks_answer(&job);
}
