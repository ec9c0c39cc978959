/* Box2D takes the pieces of the example game level, and of tile slopes, as they are. */
#include "tests/core/support/box2d_shim.h"
#include "tests/core/support/harness.h"
#include "tests/core/support/shapes.h"
#include "tests/core/support/tiling.h"
#include "trigon/decompose.h"

#include <criterion/criterion.h>
#include <jansson.h>

/* A region for each Feature, all of which are Polygons. */
static shapes read_level(void) {
    json_error_t error;
    json_t *level = json_load_file(LEVEL_PATH, 0, &error), *feature, *ring, *point;
    cr_assert(level, "%s", error.text);
    shapes set = {0};
    size_t i, j, k;
    json_array_foreach(json_object_get(level, "features"), i, feature) {
        json_array_foreach(json_object_get(json_object_get(feature, "geometry"), "coordinates"), j, ring) {
            json_array_foreach(ring, k, point) {
                trigon_point at;
                cr_assert_eq(json_unpack(point, "[FF]", &at.x, &at.y), 0);
                shapes_add_point(&set, at);
            }
            shapes_end_ring(&set);
        }
        shapes_end_polygon(&set);
        shapes_end_region(&set);
    }
    json_decref(level);
    return set;
}

/* How many pieces Box2D refuses or changes. The optimal method skips the regions that have holes. */
static size_t count_refused(trigon_decompose_method method, uint32_t max_vertices) {
    trigon_context *context = harness_open(1);
    shapes set = read_level();
    cr_assert_gt(set.region_count, 0);
    size_t refused = 0;
    for (uint32_t region = 0; region < set.region_count; region++) {
        if (method == TRIGON_DECOMPOSE_OPTIMAL &&
            set.polygon_starts[region + 1] - set.polygon_starts[region] > 1)
            continue;
        trigon_regions one = {set.points, set.ring_starts, set.polygon_starts, set.region_starts + region, 1};
        trigon_pieces pieces;
        cr_assert_eq(
            trigon_decompose(context, &one, (trigon_decompose_options){method, max_vertices}, &pieces),
            TRIGON_OK);
        cr_assert(pieces.count > 0 && pieces.warnings.count == 0);
        for (size_t i = 0; i < pieces.count; i++)
            refused +=
                !box2d_accepts(pieces.points + pieces.starts[i], pieces.starts[i + 1] - pieces.starts[i]);
        trigon_pieces_free(&pieces);
    }
    shapes_free(&set);
    harness_close(context);
    return refused;
}

Test(box2d, accepts_every_piece_of_up_to_eight_vertices) {
    for (trigon_decompose_method method = 0; method <= TRIGON_DECOMPOSE_TRIANGLES; method++)
        cr_expect_eq(count_refused(method, 8), 0, "method %d", method);
}

/* Ground of tiles 0.32 m across. Its corners are on one line in decimal, but not as doubles. */
static shapes tile_slope(random_source *source) {
    shapes set = {0};
    shapes_add_point(&set, (trigon_point){3.2, 0});
    shapes_add_point(&set, (trigon_point){0, 0});
    for (int x = 0, y = 32 * (11 + (int)random_below(source, 4)), rise = 0; x <= 320; x += 32, y += rise) {
        shapes_add_point(&set, (trigon_point){x / 100.0, y / 100.0});
        if (random_below(source, 5) < 2)
            rise = 16 * ((int)random_below(source, 5) - 2);
    }
    shapes_end_ring(&set);
    shapes_end_polygon(&set);
    shapes_end_region(&set);
    return set;
}

/* Box2D's own rounding to floats may drop a vertex at which a piece barely turns. */
Test(box2d, keeps_the_area_of_every_piece_of_a_tile_slope) {
    trigon_context *context = harness_open(1);
    random_source source = {1};
    for (uint32_t round = 0; round < 600; round++) {
        shapes set = tile_slope(&source);
        trigon_regions regions = shapes_view(&set);
        trigon_pieces pieces;
        cr_assert_eq(trigon_decompose(context, &regions, (trigon_decompose_options){round % 4, 8}, &pieces),
                     TRIGON_OK);
        double area = 0, expected = 0;
        for (size_t i = 0; i < pieces.count; i++) {
            const trigon_point *points = pieces.points + pieces.starts[i];
            size_t count = pieces.starts[i + 1] - pieces.starts[i];
            cr_assert_gt(tiling_width(points, count), 0.01, "round %u", round);
            area += box2d_area(points, count);
        }
        for (uint32_t i = 3; i < set.point_count; i++)
            expected += 0.16 * (set.points[i - 1].y + set.points[i].y);
        cr_assert_float_eq(area, expected, 1e-4, "round %u", round);
        trigon_pieces_free(&pieces);
        shapes_free(&set);
    }
    harness_close(context);
}

Test(box2d, refuses_some_pieces_made_without_max_vertices) {
    cr_assert_gt(count_refused(TRIGON_DECOMPOSE_MERGE, 0), 0);
}
