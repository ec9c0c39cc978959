#include "core/sample/nearest.h"
#include "core/sample/sampler.h"
#include "core/space/plane.h"

trigon_status nearest_check_tolerance(trigon_context *context, double tolerance) {
    if (!(tolerance >= 0 && tolerance <= TRIGON_MAX_MAGNITUDE))
        return CONTEXT_FAIL(context, TRIGON_BAD_ARGUMENT, "the tolerance must be from 0 to 2^120");
    return TRIGON_OK;
}

void nearest_weights(const trigon_point corners[3], trigon_point point, double weights[3]) {
    int nearest = 0;
    double least = INFINITY;
    for (int i = 0; i < 3; i++) {
        double square = segment_distance_squared(corners[i], corners[(i + 1) % 3], point);
        nearest = square < least ? i : nearest;
        least = lesser(least, square);
    }
    double share = segment_nearest_share(corners[nearest], corners[(nearest + 1) % 3], point);
    weights[nearest] = 1 - share;
    weights[(nearest + 1) % 3] = share;
    weights[(nearest + 2) % 3] = 0;
}

static trigon_status sample_nearest(trigon_context *context, const trigon_sampler *sampler, double tolerance,
                                    trigon_point point, trigon_sample *sample) {
    int32_t found = -1;
    double distance = NAN;
    TRY(trigon_locate_nearest(context, sampler->index, (trigon_nearest_options){.limit = tolerance}, &point,
                              1, &found, &distance));
    if (found < 0)
        return TRIGON_OK;
    const sampler_triangle *triangle = &sampler->triangles.items[found];
    trigon_point corners[3];
    for (int i = 0; i < 3; i++)
        corners[i] = space_along(triangle->corners[i], 2);
    nearest_weights(corners, point_flush(point), sample->weights);
    sampler_finish(triangle, sample);
    return TRIGON_OK;
}

trigon_status trigon_sampler_sample_nearest(trigon_context *context, const trigon_sampler *sampler,
                                            trigon_sampler_options options, const trigon_point *points,
                                            size_t count, trigon_sample *samples) {
    TRY(nearest_check_tolerance(context, options.tolerance));
    TRY(trigon_sampler_sample(context, sampler, options, points, NULL, count, samples));
    for (size_t i = 0; i < count && options.tolerance > 0; i++)
        if (samples[i].corners[0] == TRIGON_NONE)
            TRY(sample_nearest(context, sampler, options.tolerance, points[i], &samples[i]));
    return TRIGON_OK;
}
