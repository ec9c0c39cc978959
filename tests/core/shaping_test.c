#include "tests/core/support/meshing.h"
#include "tests/core/support/suite.h"
#include "trigon/decompose.h"
#include "trigon/dual.h"
#include "trigon/mesh.h"

#include <math.h>

SUITE_WITH_CONTEXT(shaping);

static const trigon_mesh_options defaults;

static trigon_status derive_all(trigon_context *failing, const trigon_triangulation *mesh) {
    uint32_t *neighbors = NULL;
    trigon_poor_triangle *worst = NULL;
    trigon_overlaps cells = {0};
    trigon_status status = trigon_triangulation_neighbors(failing, mesh, &neighbors);
    if (status == TRIGON_OK)
        status = trigon_triangulation_worst(failing, mesh, 3, &worst);
    if (status == TRIGON_OK)
        status = trigon_triangulation_voronoi(failing, mesh, NULL, &cells);
    trigon_memory_free(neighbors);
    trigon_memory_free(worst);
    trigon_overlaps_free(&cells);
    return status;
}

static trigon_status shape_and_derive(trigon_context *failing, void *input) {
    const trigon_mesh_shaping shaping = {.snap = 0.01, .max_edge = 4, .max_error = 0.5, .conforming = true};
    trigon_triangulation mesh;
    trigon_mesh_contents contents;
    trigon_status status = trigon_mesh_plan_shaped(failing, input, &defaults, &shaping, &mesh, &contents);
    cr_assert_eq(status == TRIGON_OK, mesh.vertices != NULL);
    if (status == TRIGON_OK)
        status = derive_all(failing, &mesh);
    trigon_triangulation_free(&mesh);
    trigon_mesh_contents_free(&contents);
    return status;
}

Test(shaping, each_failed_allocation_is_handled) {
    trigon_point points[60];
    double heights[60];
    for (int i = 0; i < 60; i++) {
        points[i] = (trigon_point){fmod(i * 6.18, 10), fmod(i * 4.14, 9)};
        heights[i] = 2 * sin(points[i].x / 2) * cos(points[i].y / 2);
    }
    trigon_mesh_input input = {points, heights, 60, (const uint32_t[]){1, 2, 3, 9}, .segment_count = 2};
    harness_fail_each_allocation(shape_and_derive, &input);
}

/* The view leaves out the first region. */
static trigon_status decompose_welded(trigon_context *failing, void *data) {
    const trigon_point points[] = {{9, 9}, {0, 0}, {4, 0}, {4, 4}, {0, 4}, {1e-9, 1e-9}};
    const uint32_t ring_starts[] = {0, 1, 6}, counting[] = {0, 1, 2};
    trigon_regions regions = {points, ring_starts, counting, counting + 1, 1};
    double snap = *(double *)data;
    trigon_decomposition result;
    trigon_status status = trigon_decomposition_build(
        failing, &regions, &(trigon_decompose_settings){.snap = snap, .near_misses = true}, &result);
    if (status == TRIGON_OK)
        cr_assert(result.pieces.convex == (snap > 0) && result.pieces.warnings.count == (snap == 0));
    trigon_decomposition_free(&result);
    return status;
}

Test(shaping, a_view_of_regions_is_welded_or_its_near_miss_reported) {
    harness_fail_each_allocation(decompose_welded, &(double){1e-6});
    harness_fail_each_allocation(decompose_welded, &(double){0});
}

Test(shaping, lengths_out_of_range_are_refused) {
    const trigon_mesh_shaping wrong[] = {{.snap = -1}, {.max_edge = NAN}, {.max_error = INFINITY}};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        trigon_triangulation mesh;
        cr_assert_eq(
            trigon_mesh_plan_shaped(context, &(trigon_mesh_input){0}, &defaults, &wrong[i], &mesh, NULL),
            TRIGON_BAD_ARGUMENT);
    }
}
