/* Sampling in the plane: locate finds the triangle. */
#include "core/base/assert.h"
#include "core/exact/barycentric.h"
#include "core/locate/index.h"
#include "core/sample/sampler.h"

/* How many points ahead a triangle is asked for from memory. */
#define LOOK_AHEAD 8

static void flatten(const sampler_triangle *triangle, trigon_point corners[3]) {
    for (int i = 0; i < 3; i++)
        corners[i] = space_along(triangle->corners[i], 2);
}

trigon_status sampler_index_plane(trigon_context *context, trigon_sampler *sampler) {
    size_t count = sampler->triangles.count;
    SCOPED trigon_point *points = NULL;
    SCOPED uint32_t *ones = NULL;
    SCOPED uint32_t *threes = NULL;
    TRY(ALLOCATE(context, &points, 3 * count));
    TRY(ALLOCATE(context, &ones, count + 1));
    TRY(ALLOCATE(context, &threes, count + 1));
    for (size_t i = 0; i < count; i++)
        flatten(&sampler->triangles.items[i], points + 3 * i);
    for (uint32_t i = 0; i <= count; i++) {
        ones[i] = i;
        threes[i] = 3 * i;
    }
    return index_create_for_mesh(context, &(trigon_regions){points, threes, ones, ones, count},
                                 &sampler->index);
}

trigon_status sample_in_plane(trigon_context *context, const trigon_sampler *sampler, trigon_simd simd,
                              const trigon_point *points, size_t count, trigon_sample *samples) {
    ASSERT(count <= SAMPLE_BLOCK);
    int32_t found[SAMPLE_BLOCK];
    TRY(trigon_locate_first(context, sampler->index, (trigon_locate_options){.simd = simd}, points, count,
                            found, NULL));
    for (size_t i = 0; i < count; i++) {
        if (i + LOOK_AHEAD < count && found[i + LOOK_AHEAD] >= 0) {
            const sampler_triangle *later = &sampler->triangles.items[found[i + LOOK_AHEAD]];
            __builtin_prefetch(later->corners);
            __builtin_prefetch(later->vertices);
        }
        if (found[i] < 0)
            continue;
        const sampler_triangle *triangle = &sampler->triangles.items[found[i]];
        trigon_point corners[3];
        flatten(triangle, corners);
        barycentric_weights(corners, point_flush(points[i]), samples[i].weights);
        sampler_finish(triangle, &samples[i]);
    }
    return context_spend(context, count);
}
