#include "api/formats/survey/survey.h"
#include "api/base/error.h"
#include "api/limits.h"
#include "core/exact/coordinates.h"

trigon_status survey_add_point(trigon_context *context, survey *found, trigon_point point, double height,
                               const char *at) {
    if (found->points.count == LIMIT_MESH_POINTS)
        return REFUSE(context, PROBLEM_OVER_LIMIT, at, "there are more than %d points", LIMIT_MESH_POINTS);
    if (!point_in_range(point) || fabs(height) > TRIGON_MAX_MAGNITUDE)
        return REFUSE(context, PROBLEM_BAD_COORDINATE, at,
                      "point %zu is NaN, or over 2^120 (about 1.3e36) in magnitude", found->points.count);
    TRY(context_spend(context, 1));
    TRY(VECTOR_PUSH(context, &found->heights, height));
    return VECTOR_PUSH(context, &found->points, point_flush(point));
}

void survey_free(survey *found) {
    VECTOR_FREE(&found->points);
    VECTOR_FREE(&found->heights);
    VECTOR_FREE(&found->segments);
    geometry_set_free(&found->set);
}
