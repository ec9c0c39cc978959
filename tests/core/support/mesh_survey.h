/* What the files of mesh_check share. */
#ifndef TRIGON_TESTS_MESH_SURVEY_H
#define TRIGON_TESTS_MESH_SURVEY_H

#include "tests/core/support/mesh_check.h"
#include "tests/core/support/rational.h"

#include <math.h>
#include <stdlib.h>

/* Half-edge h leaves corner h of the result's triangles. */
typedef struct mesh_survey {
    const trigon_mesh_input *input;
    const trigon_mesh_options *options;
    const trigon_triangulation *result;
    size_t given_count; /* of vertices that are the input's */
    double slack;       /* how far rounding may put a vertex from its edge */
    uint32_t *twins;    /* of half-edges; TRIGON_NONE where the mesh ends */
    bool *listed;       /* of half-edges: whether it is one of the result's segments */
} mesh_survey;

const char *survey_fault(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Zeroed, and never NULL. */
void *survey_allocate(size_t count, size_t size);
/* By x and then y, for qsort. */
int survey_compare_points(const void *first, const void *second);

/* That the segments follow the input's edges, and that the triangles cover the hull or the regions. */
const char *survey_cover(const mesh_survey *survey);
/* That the quality report is true. */
const char *survey_quality(const mesh_survey *survey);

static inline size_t survey_next(size_t half_edge) {
    return half_edge % 3 == 2 ? half_edge - 2 : half_edge + 1;
}

static inline trigon_point survey_corner(const trigon_triangulation *result, size_t half_edge) {
    return result->vertices[result->triangles[half_edge]];
}

static inline trigon_point survey_centroid(const trigon_triangulation *result, size_t triangle) {
    trigon_point a = survey_corner(result, 3 * triangle), b = survey_corner(result, 3 * triangle + 1),
                 c = survey_corner(result, 3 * triangle + 2);
    return (trigon_point){a.x + (b.x - a.x + (c.x - a.x)) / 3, a.y + (b.y - a.y + (c.y - a.y)) / 3};
}

static inline double survey_distance(trigon_point a, trigon_point b) {
    return hypot(b.x - a.x, b.y - a.y);
}

static inline trigon_point survey_flush(trigon_point point) {
    return (trigon_point){fabs(point.x) < TRIGON_MIN_MAGNITUDE ? 0 : point.x,
                          fabs(point.y) < TRIGON_MIN_MAGNITUDE ? 0 : point.y};
}

/* The number of the first ring of a region, which may be the one after the last. */
static inline uint32_t survey_first_ring(const trigon_regions *regions, size_t region) {
    return regions->region_count ? regions->polygon_starts[regions->region_starts[region]] : 0;
}

static inline uint32_t survey_first_point(const trigon_regions *regions, size_t region) {
    return regions->region_count ? regions->ring_starts[survey_first_ring(regions, region)] : 0;
}

#endif
