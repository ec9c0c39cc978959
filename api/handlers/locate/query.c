#include "api/handlers/locate/query.h"
#include "api/catalog/layers/search.h"

#include <math.h>

#define LEAST_POINT_BYTES 6 /* [0,0], */

trigon_status locate_query_create(api_call *call, const region_layer *layer, const option_value *options,
                                  locate_query *query) {
    bool in_metres = options[SLOT_NEAREST_M].given;
    const option_value *nearest = &options[in_metres ? SLOT_NEAREST_M : SLOT_NEAREST];
    if (in_metres && options[SLOT_NEAREST].given)
        return REFUSE(call->context, PROBLEM_BAD_OPTION, nearest->json.data,
                      "give `nearest` or `nearest_m`, not both");
    if (nearest->number < 0)
        return REFUSE(call->context, PROBLEM_BAD_OPTION, nearest->json.data, "`%s` must be 0 or more",
                      in_metres ? "nearest_m" : "nearest");
    query->options =
        (trigon_locate_options){.exclude_boundary = options[SLOT_BOUNDARY].choice == BOUNDARY_EXCLUDE,
                                .simd = call->service->settings.simd};
    query->nearest = (trigon_nearest_options){.limit = nearest->number, .metres = in_metres};
    query->form = (answer_form){.layer = layer,
                                .matches_all = options[SLOT_MATCH].choice == MATCH_ALL,
                                .has_distances = nearest->given,
                                .in_metres = in_metres};
    return selection_create(call->context, layer, &options[SLOT_SELECT],
                            options[SLOT_POINTS].json.size / LEAST_POINT_BYTES, &query->form.selection);
}

void locate_query_free(locate_query *query) {
    selection_free(&query->form.selection);
}

static trigon_status match_all(trigon_context *context, const locate_query *query, const trigon_point *points,
                               size_t count, block_answer *answer) {
    trigon_status status = layer_locate_all(context, query->form.layer, query->options, points, count,
                                            &answer->all, answer->on_boundary);
    if (status == TRIGON_TOO_LARGE)
        return selection_refuse_size(context);
    TRY(status);
    const size_t *starts = answer->all.starts;
    for (size_t point = 0; point < count; point++)
        answer->handles[point] =
            starts[point + 1] > starts[point] ? (int32_t)answer->all.regions[starts[point]] : -1;
    return TRIGON_OK;
}

static trigon_status check_latitudes(trigon_context *context, const trigon_point *points, size_t count,
                                     const int32_t *handles) {
    for (uint32_t index = 0; index < count; index++) {
        if (handles[index] >= 0 || !(fabs(points[index].y) > 90) || isnan(points[index].x))
            continue;
        trigon_status status = REFUSE(
            context, PROBLEM_BAD_COORDINATE, NULL,
            "`nearest_m` needs longitude and then latitude, but the point [%.9g,%.9g] is beyond a pole",
            points[index].x, points[index].y);
        context->error.vertex = index;
        return status;
    }
    return TRIGON_OK;
}

/* Only locating a point tells exactly whether it is on an excluded boundary, as metres are rounded. */
static trigon_status add_nearest(trigon_context *context, const locate_query *query,
                                 const trigon_point *points, size_t count, block_answer *answer) {
    trigon_point strays[POINT_BLOCK];
    int32_t nearest[POINT_BLOCK], touched[POINT_BLOCK];
    double distances[POINT_BLOCK];
    size_t listed = 0;
    for (size_t point = 0; point < count; point++)
        if (answer->handles[point] < 0)
            strays[listed++] = points[point];
    TRY(layer_locate_nearest(context, query->form.layer, query->nearest, strays, listed, nearest, distances));
    if (query->nearest.metres && crs_kind_of(query->form.layer->crs) != CRS_PROJECTED)
        TRY(check_latitudes(context, points, count, answer->handles));
    bool excludes = query->options.exclude_boundary;
    if (excludes)
        TRY(layer_locate_first(context, query->form.layer,
                               (trigon_locate_options){.simd = query->options.simd}, strays, listed, touched,
                               NULL));
    for (size_t point = 0, stray = 0; point < count; point++) {
        answer->distances[point] = 0;
        if (answer->handles[point] >= 0)
            continue;
        answer->on_boundary[point] = excludes && touched[stray] >= 0;
        answer->handles[point] = answer->on_boundary[point] ? touched[stray] : nearest[stray];
        if (!answer->on_boundary[point])
            answer->distances[point] = distances[stray];
        stray++;
    }
    return TRIGON_OK;
}

static trigon_status answer_block(trigon_context *context, const void *data, const trigon_point *points,
                                  size_t count, block_answer *answer) {
    const locate_query *query = data;
    TRY(query->form.matches_all ? match_all(context, query, points, count, answer)
                                : layer_locate_first(context, query->form.layer, query->options, points,
                                                     count, answer->handles, answer->on_boundary));
    return query->form.has_distances ? add_nearest(context, query, points, count, answer) : TRIGON_OK;
}

point_operator locate_operator(const locate_query *query) {
    return (point_operator){&query->form, query, answer_block};
}
