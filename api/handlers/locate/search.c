#include "api/handlers/locate/search.h"
#include "api/catalog/layers/search.h"

#include <math.h>

static trigon_status match_all(trigon_context *context, const locate_search *search,
                               const region_layer *layer, const trigon_point *points, size_t count,
                               block_answer *answer) {
    trigon_status status =
        layer_locate_all(context, layer, search->options, points, count, &answer->all, answer->on_boundary);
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
static trigon_status add_nearest(trigon_context *context, const locate_search *search,
                                 const region_layer *layer, const trigon_point *points, size_t count,
                                 block_answer *answer) {
    trigon_point strays[POINT_BLOCK];
    int32_t nearest[POINT_BLOCK], touched[POINT_BLOCK];
    double distances[POINT_BLOCK];
    size_t listed = 0;
    for (size_t point = 0; point < count; point++)
        if (answer->handles[point] < 0)
            strays[listed++] = points[point];
    TRY(layer_locate_nearest(context, layer, search->nearest, strays, listed, nearest, distances));
    if (search->nearest.metres && crs_kind_of(layer->crs) != CRS_PROJECTED)
        TRY(check_latitudes(context, points, count, answer->handles));
    bool excludes = search->options.exclude_boundary;
    if (excludes)
        TRY(layer_locate_first(context, layer, (trigon_locate_options){.simd = search->options.simd}, strays,
                               listed, touched, NULL));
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

trigon_status locate_search_run(trigon_context *context, const locate_search *search,
                                const region_layer *layer, const trigon_point *points, size_t count,
                                block_answer *answer) {
    TRY(search->form->matches_all ? match_all(context, search, layer, points, count, answer)
                                  : layer_locate_first(context, layer, search->options, points, count,
                                                       answer->handles, answer->on_boundary));
    return search->form->has_distances ? add_nearest(context, search, layer, points, count, answer)
                                       : TRIGON_OK;
}
