#include "api/locate/handlers.h"
#include "api/layers/handlers.h"
#include "api/layers/inline.h"
#include "api/layers/summary.h"
#include "api/locate/append.h"
#include "api/locate/batch.h"
#include "api/request/chunks.h"

#include <math.h>

#define KEPT_WINDOWS 4      /* a CSV file's rows may take this many times a window of its reply */
#define LEAST_POINT_BYTES 6 /* [0,0], */

enum {
    MATCH,
    SELECT,
    BOUNDARY,
    NEAREST,
    NEAREST_M,
    POINTS,
    REGIONS,
    ANTIMERIDIAN,
    X,
    Y,
    X_COLUMN,
    Y_COLUMN,
    DECIMAL,
    PREFIX,
    SLOT_COUNT
};
enum {
    MATCH_FIRST,
    MATCH_ALL
};
enum {
    BOUNDARY_INCLUDE,
    BOUNDARY_EXCLUDE
};

static const char *const match_words[] = {[MATCH_FIRST] = "first", [MATCH_ALL] = "all", NULL};
static const char *const boundary_words[] = {
    [BOUNDARY_INCLUDE] = "include", [BOUNDARY_EXCLUDE] = "exclude", NULL};
static const char *const decimal_words[] = {"auto", "point", "comma", NULL};
static const char decimal_marks[] = {0, '.', ','};

// clang-format off
#define QUERY_OPTIONS                                                                                        \
    {"select", SELECT, .kind = OPTION_TEXT},                                                                 \
    {"nearest", NEAREST, .kind = OPTION_NUMBER},                                                             \
    {"nearest_m", NEAREST_M, .kind = OPTION_NUMBER},                                                         \
    {"match", MATCH, OPTION_CHOICE, .words = match_words},                                                   \
    {"boundary", BOUNDARY, OPTION_CHOICE, .words = boundary_words}

static const option_row one_point_options[] = {
    {"x", X, OPTION_NUMBER, .required = true},
    {"y", Y, OPTION_NUMBER, .required = true},
    {"lon", X, .kind = OPTION_NUMBER},
    {"lng", X, .kind = OPTION_NUMBER},
    {"lat", Y, .kind = OPTION_NUMBER},
    QUERY_OPTIONS,
    {0},
};
static const option_row layer_options_json[] = {
    {"points", POINTS, OPTION_BULK, .required = true},
    QUERY_OPTIONS,
    {0},
};
static const option_row layer_options_binary[] = {
    QUERY_OPTIONS,
    {0},
};
static const option_row layer_options_csv[] = {
    {"x_column", X_COLUMN, .kind = OPTION_TEXT},
    {"y_column", Y_COLUMN, .kind = OPTION_TEXT},
    {"decimal", DECIMAL, OPTION_CHOICE, .words = decimal_words},
    {"prefix", PREFIX, .kind = OPTION_TEXT},
    QUERY_OPTIONS,
    {0},
};
static const option_row inline_options[] = {
    {"regions", REGIONS, OPTION_JSON, .required = true},
    {"antimeridian", ANTIMERIDIAN, OPTION_CHOICE, .words = antimeridian_words},
    {"points", POINTS, OPTION_BULK, .required = true},
    QUERY_OPTIONS,
    {0},
};
// clang-format on

static trigon_status start_query(api_call *call, const region_layer *layer, const option_value *options,
                                 locate_query *query) {
    query->layer = layer;
    query->shares = 1;
    query->options = (trigon_locate_options){.exclude_boundary = options[BOUNDARY].choice == BOUNDARY_EXCLUDE,
                                             .simd = call->service->settings.simd};
    query->matches_all = options[MATCH].choice == MATCH_ALL;
    const option_value *nearest = &options[options[NEAREST_M].given ? NEAREST_M : NEAREST];
    if (options[NEAREST].given && options[NEAREST_M].given)
        return REFUSE(call->context, PROBLEM_BAD_OPTION, nearest->json.data,
                      "give `nearest` or `nearest_m`, not both");
    if (nearest->number < 0)
        return REFUSE(call->context, PROBLEM_BAD_OPTION, nearest->json.data, "`%s` must be 0 or more",
                      options[NEAREST_M].given ? "nearest_m" : "nearest");
    query->seeks_nearest = nearest->given;
    query->nearest = (trigon_nearest_options){.limit = nearest->number, .metres = options[NEAREST_M].given};
    return selection_create(call->context, layer, &options[SELECT],
                            options[POINTS].json.size / LEAST_POINT_BYTES, &query->selection);
}

static void end_query(locate_query *query) {
    selection_free(&query->selection);
}

/* A named layer's warnings are in its summary; inline regions have no other place for theirs. */
static trigon_status finish_reply(api_call *call, const region_layer *layer, text_buffer *reply) {
    text_add(reply, ",\"version\":\"");
    text_add(reply, layer->item.version);
    if (call->is_stale) {
        warning_list stale = {0};
        warning_list_add(&stale, STALE_CODE, STALE_DETAIL, TRIGON_NONE);
        text_add(reply, "\",");
        warning_list_write(&stale, reply);
        text_add(reply, "}\n");
    } else if (*layer->item.name) {
        text_add(reply, "\"}\n");
    } else {
        text_add(reply, "\",");
        layer_write_warnings(layer, reply);
        text_add(reply, "}\n");
    }
    return call_finish(call, MEDIA_JSON, reply);
}

trigon_status locate_one_point(api_call *call) {
    option_value options[SLOT_COUNT] = {0};
    TRY(options_from_query(call, one_point_options, options));
    trigon_point point = {options[X].number, options[Y].number};
    if (fabs(point.x) > TRIGON_MAX_MAGNITUDE || fabs(point.y) > TRIGON_MAX_MAGNITUDE)
        return REFUSE(call->context, PROBLEM_BAD_COORDINATE, NULL,
                      "`%s` is over 2^120 (about 1.3e36) in magnitude",
                      fabs(point.x) > TRIGON_MAX_MAGNITUDE ? "x" : "y");
    SCOPED_LAYER region_layer *layer = NULL;
    TRY(layers_find(call, &layer));
    SCOPED_BY(end_query) locate_query query = {0};
    TRY(start_query(call, layer, options, &query));

    SCOPED text_buffer reply = {.context = call->context};
    text_add(&reply, "{");
    TRY(locate_write_one(&query, point, &reply));
    return finish_reply(call, layer, &reply);
}

static trigon_status answer_json(api_call *call, const region_layer *layer, const option_value *options) {
    SCOPED_BY(end_query) locate_query query = {0};
    TRY(start_query(call, layer, options, &query));
    meter_enter(API_PARSE);
    SCOPED_BY(points_free) point_source points = {0};
    TRY(points_from_json(call->context, options[POINTS].json, &points));
    SCOPED text_buffer reply = {.context = call->context};
    text_add(&reply, "{");
    TRY(locate_write_json(call, &query, &points, &reply));
    return finish_reply(call, layer, &reply);
}

static trigon_status answer_binary(api_call *call, const region_layer *layer) {
    option_value options[SLOT_COUNT] = {0};
    TRY(options_from_query(call, layer_options_binary, options));
    if (options[MATCH].choice == MATCH_ALL)
        return REFUSE(call->context, PROBLEM_BAD_OPTION, NULL,
                      "`match=all` needs a JSON body: a binary reply has one index for each point");
    if (options[SELECT].given && strcmp(options[SELECT].text, "index") != 0)
        return REFUSE(call->context, PROBLEM_BAD_OPTION, NULL,
                      "`select=%.40s` needs a JSON body: a binary reply has only indexes",
                      options[SELECT].text);
    SCOPED_BY(end_query) locate_query query = {0};
    TRY(start_query(call, layer, options, &query));
    SCOPED_BY(points_free) point_source points = {0};
    TRY(points_from_binary(call->context, (text_span){call->request->body, call->request->body_size},
                           &points));
    api_response_add_header(call->response, "Layer-Version", layer->item.version);
    return locate_send_binary(call, &query, &points);
}

static const char *text_if_given(const option_value *option) {
    return option->given ? option->text : NULL;
}

static trigon_status answer_csv(api_call *call, const region_layer *layer) {
    call->body_is_csv = true;
    option_value options[SLOT_COUNT] = {0};
    TRY(options_from_query(call, layer_options_csv, options));
    table_options reading = {{text_if_given(&options[X_COLUMN]), text_if_given(&options[Y_COLUMN])},
                             decimal_marks[options[DECIMAL].choice],
                             KEPT_WINDOWS * chunks_window_bytes(call)};
    if (reading.names[AXIS_X] && reading.names[AXIS_Y] &&
        strcmp(reading.names[AXIS_X], reading.names[AXIS_Y]) == 0)
        return REFUSE(call->context, PROBLEM_BAD_OPTION, NULL,
                      "`x_column` and `y_column` name the same column");
    SCOPED_BY(end_query) locate_query query = {0};
    TRY(start_query(call, layer, options, &query));
    return locate_append(call, &query, &reading, text_if_given(&options[PREFIX]));
}

static trigon_status refuse_stray_csv(api_call *call) {
    if (!header_seems_present((text_span){call->request->body, call->request->body_size}))
        return TRIGON_OK;
    return REFUSE(
        call->context, PROBLEM_MALFORMED_JSON, call->request->body,
        "the body looks like CSV; send that to /v1/layers/%.40s/locate with `Content-Type: text/csv`, "
        "and with --data-binary if you use curl",
        *call->name ? call->name : "{name}");
}

trigon_status locate_in_layer(api_call *call) {
    SCOPED_LAYER region_layer *layer = NULL;
    TRY(layers_find(call, &layer));
    if (call_body_is(call, MEDIA_BINARY))
        return answer_binary(call, layer);
    if (call_body_is(call, MEDIA_CSV))
        return answer_csv(call, layer);
    TRY(refuse_stray_csv(call));
    option_value options[SLOT_COUNT] = {0};
    TRY(options_from_request(call, layer_options_json, options));
    return answer_json(call, layer, options);
}

bool locate_streams_body(const api_request *request) {
    api_call call = {.request = request};
    return call_body_is(&call, MEDIA_BINARY) || call_body_is(&call, MEDIA_CSV);
}

trigon_status locate_in_regions(api_call *call) {
    TRY(refuse_stray_csv(call));
    option_value options[SLOT_COUNT] = {0};
    TRY(options_from_request(call, inline_options, options));
    SCOPED_LAYER region_layer *layer = NULL;
    TRY(layer_from_inline(call, options[REGIONS].json, options[ANTIMERIDIAN].choice, &layer));
    return answer_json(call, layer, options);
}
