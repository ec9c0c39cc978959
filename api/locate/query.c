#include "api/locate/query.h"
#include "api/layers/search.h"

#include <math.h>

trigon_status locate_refuse_size(trigon_context *context, const locate_query *query) {
    if (query->shares == 1)
        return selection_refuse_size(context);
    return REFUSE(
        context, PROBLEM_OVER_LIMIT, NULL,
        "the reply would be over %zu bytes or %zu matches, the most for a file of this size; select less",
        query->shares * LIMIT_REPLY_BYTES, query->shares * LIMIT_MATCHES);
}

static trigon_status match_all(trigon_context *context, locate_query *query, const trigon_point *points,
                               size_t count, block_answer *answer) {
    trigon_status status = layer_locate_all(context, query->layer, query->options, points, count,
                                            &answer->all, answer->on_boundary);
    if (status == TRIGON_TOO_LARGE)
        return selection_refuse_size(context);
    TRY(status);
    const size_t *starts = answer->all.starts;
    if (atomic_fetch_add(&query->matches, starts[count]) + starts[count] > query->shares * LIMIT_MATCHES)
        return locate_refuse_size(context, query);
    for (size_t point = 0; point < count; point++)
        answer->handles[point] =
            starts[point + 1] > starts[point] ? (int32_t)answer->all.regions[starts[point]] : -1;
    return TRIGON_OK;
}

static trigon_status check_latitudes(trigon_context *context, const trigon_point *points, size_t count) {
    for (const trigon_point *point = points; point < points + count; point++)
        if (fabs(point->y) > 90 && !isnan(point->x))
            return REFUSE(
                context, PROBLEM_BAD_COORDINATE, NULL,
                "`nearest_m` needs longitude and then latitude, but the point [%.9g,%.9g] is beyond a pole",
                point->x, point->y);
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
    TRY(layer_locate_nearest(context, query->layer, query->nearest, strays, listed, nearest, distances));
    if (query->nearest.metres)
        TRY(check_latitudes(context, strays, listed));
    bool excludes = query->options.exclude_boundary;
    if (excludes)
        TRY(layer_locate_first(context, query->layer, (trigon_locate_options){.simd = query->options.simd},
                               strays, listed, touched, NULL));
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

trigon_status locate_block(trigon_context *context, locate_query *query, const trigon_point *points,
                           size_t count, block_answer *answer) {
    meter_enter(API_COMPUTE);
    meter_count_points(count);
    TRY(query->matches_all ? match_all(context, query, points, count, answer)
                           : layer_locate_first(context, query->layer, query->options, points, count,
                                                answer->handles, answer->on_boundary));
    if (query->seeks_nearest)
        TRY(add_nearest(context, query, points, count, answer));
    meter_enter(API_WRITE);
    return TRIGON_OK;
}
