/* The nearest region, against brute force in rational arithmetic and against GEOS. */
#include "core/locate/index.h"
#include "core/space/earth.h"
#include "tests/core/support/locating.h"
#include "tests/core/support/rational.h"
#include "tests/core/support/suite.h"

#define GEOS_USE_ONLY_R_API
#include <criterion/criterion.h>
#include <geos_c.h>
#include <stdlib.h>

static random_source source;
static size_t ties;

SUITE_WITH_CONTEXT(nearest);

typedef struct answer {
    int32_t region;
    double distance;
} answer;

static answer ask(const trigon_index *index, trigon_nearest_options options, trigon_point point) {
    answer given;
    cr_assert_eq(trigon_locate_nearest(context, index, options, &point, 1, &given.region, &given.distance),
                 TRIGON_OK, "%s", trigon_context_error(context)->detail);
    return given;
}

static int32_t first_within(const shapes *set, trigon_point point, double radius, size_t *count) {
    trigon_regions regions = shapes_view(set);
    return rational_first_within(&regions, point, radius, count);
}

/* The distance given reaches the region given and no lower one, and the double below it reaches none. Trigon
 * says the same of both as limits. */
static void check_point(const trigon_index *index, const shapes *set, trigon_point point) {
    answer given = ask(index, (trigon_nearest_options){.limit = INFINITY}, point);
    size_t count;
    cr_assert_geq(given.region, 0);
    cr_assert_eq(first_within(set, point, given.distance, &count), given.region, "%a %a", point.x, point.y);
    ties += count > 1 && given.distance > 0;
    answer limited = ask(index, (trigon_nearest_options){.limit = given.distance}, point);
    cr_assert(limited.region == given.region && limited.distance == given.distance);
    if (given.distance == 0)
        return;
    double less = given.distance > 0x1p-120 ? nextafter(given.distance, 0) : 0;
    cr_assert_eq(first_within(set, point, less, &count), -1, "%a %a", point.x, point.y);
    limited = ask(index, (trigon_nearest_options){.limit = less}, point);
    cr_assert(limited.region == -1 && isnan(limited.distance));
}

/* Frees the set. */
static void check_layer(shapes set, size_t count) {
    if (set.point_count > 0) {
        trigon_index *index = locating_prepare(context, &set);
        trigon_point *points = locating_points(&source, &set, count);
        for (size_t i = 0; i < count; i++)
            check_point(index, &set, points[i]);
        free(points);
        trigon_index_release(index);
    }
    shapes_free(&set);
}

Test(nearest, dirty_polygons_match_brute_force_on_every_terrain) {
    for (terrain ground = 0; ground < TERRAIN_COUNT; ground++)
        for (uint32_t round = 0; round < 20; round++)
            check_layer(shapes_random(&source, ground, 1 + round % 4, 3 + round % 10), 25);
    cr_expect_gt(ties, 20);
}

Test(nearest, deep_trees_match_brute_force) {
    check_layer(locating_fences(&source, (trigon_point){512345.6, 5412345.7}, 100, 8), 40);
    check_layer(locating_comb(200, 0.7), 40);
}

Test(nearest, a_crowd_of_slanted_strips_matches_brute_force) {
    const trigon_point corners[] = {{0, 0}, {512345.6, 5412345.7}, {-0x1p-100, 0}};
    const double sides[] = {1, 0.01, 0x1p-99};
    for (size_t i = 0; i < 3; i++) {
        shapes set = locating_strips(&source, corners[i], sides[i], 150);
        trigon_index *index = locating_prepare(context, &set);
        cr_assert_not_null(index_view_of(index).index->slabs);
        trigon_point *points = locating_points(&source, &set, 300);
        locating_check(context, index, &set, points, 300, &(locating_tally){0});
        free(points);
        trigon_index_release(index);
        check_layer(set, 30);
    }
}

static answer measure_every_edge(const shapes *set, trigon_point point) {
    earth_place place = earth_place_of(point_flush(point));
    answer best = {-1, INFINITY};
    size_t steps = 0;
    for (uint32_t region = 0; region < set->region_count; region++)
        for (uint32_t ring = set->polygon_starts[region]; ring < set->polygon_starts[region + 1]; ring++)
            for (uint32_t at = set->ring_starts[ring], stop = set->ring_starts[ring + 1]; at < stop; at++) {
                trigon_point a = set->points[at],
                             b = set->points[at + 1 < stop ? at + 1 : set->ring_starts[ring]];
                bool forward = point_before(a, b);
                double metres = round_metres(
                    earth_edge_distance(&place, forward ? a : b, forward ? b : a, best.distance + 1, &steps),
                    INFINITY);
                best = metres < best.distance ? (answer){(int32_t)region, metres} : best;
            }
    return best;
}

/* The measure itself is compared with geodesics by the HTTP tests. */
Test(nearest, no_bound_in_metres_passes_over_the_nearest_edge) {
    shapes sets[] = {locating_strips(&source, (trigon_point){2, 48}, 0.01, 120),
                     locating_strips(&source, (trigon_point){175, -5}, 10, 120),
                     locating_strips(&source, (trigon_point){-20, 59.9}, 30, 120),
                     locating_fences(&source, (trigon_point){170, 60}, 40, 12)};
    for (shapes *set = sets; set < sets + sizeof sets / sizeof *sets; set++) {
        enum {
            COUNT = 150
        };
        trigon_index *index = locating_prepare(context, set);
        trigon_point *points = locating_points(&source, set, COUNT);
        for (size_t i = 0; i < COUNT; i++) {
            double spread = pow(10, (double)(i % 8) - 5);
            points[i].x += spread * (random_unit(&source) - 0.5) - (i % 5 ? 0 : 360);
            points[i].y = fmax(-90, fmin(90, points[i].y + spread * (random_unit(&source) - 0.5)));
        }
        int32_t regions[COUNT];
        double metres[COUNT];
        trigon_nearest_options options = {.limit = INFINITY, .metres = true};
        cr_assert_eq(trigon_locate_nearest(context, index, options, points, COUNT, regions, metres),
                     TRIGON_OK, "%s", trigon_context_error(context)->detail);
        for (size_t i = 0; i < COUNT; i++) {
            answer expected = measure_every_edge(set, points[i]);
            cr_assert(regions[i] == expected.region && metres[i] == expected.distance, "%a %a", points[i].x,
                      points[i].y);
        }
        free(points);
        trigon_index_release(index);
        shapes_free(set);
    }
}

Test(nearest, edges_of_different_lengths_on_one_line_tie) {
    for (int round = 0; round < 100; round++) {
        shapes set = {0};
        for (int region = 0; region < 4; region++) {
            shapes_add_point(&set, (trigon_point){-1 - random_unit(&source), 0.1});
            shapes_add_point(&set, (trigon_point){1 + random_unit(&source), 0.1});
            shapes_add_point(&set, (trigon_point){0, -1});
            locating_end_region(&set);
        }
        trigon_index *index = locating_prepare(context, &set);
        trigon_point point = {random_unit(&source), 0.2 + random_unit(&source)};
        for (int metres = 0; metres < 2; metres++) {
            trigon_nearest_options options = {.limit = INFINITY, .metres = metres};
            cr_assert_eq(ask(index, options, point).region, 0);
            options.ranks = (const int32_t[]){-1, 7, 2, 5};
            cr_assert_eq(ask(index, options, point).region, 2);
        }
        trigon_index_release(index);
        shapes_free(&set);
    }
}

static double geos_distance(GEOSContextHandle_t geos, const shapes *set, uint32_t region, trigon_point at) {
    GEOSGeometry *point = GEOSGeom_createPointFromXY_r(geos, at.x, at.y);
    double least = INFINITY, distance;
    for (uint32_t ring = set->polygon_starts[region]; ring < set->polygon_starts[region + 1]; ring++) {
        uint32_t start = set->ring_starts[ring], size = set->ring_starts[ring + 1] - start;
        GEOSCoordSequence *corners = GEOSCoordSeq_create_r(geos, size + 1, 2);
        for (uint32_t i = 0; i <= size; i++)
            GEOSCoordSeq_setXY_r(geos, corners, i, set->points[start + i % size].x,
                                 set->points[start + i % size].y);
        GEOSGeometry *line = GEOSGeom_createLineString_r(geos, corners);
        cr_assert(GEOSDistance_r(geos, line, point, &distance));
        least = fmin(least, distance);
        GEOSGeom_destroy_r(geos, line);
    }
    GEOSGeom_destroy_r(geos, point);
    return least;
}

Test(nearest, distances_agree_with_geos) {
    GEOSContextHandle_t geos = GEOS_init_r();
    const trigon_point corners[] = {{-10, -10}, {512345.6, 5412345.7}};
    for (size_t i = 0; i < 2; i++) {
        shapes set = locating_fences(&source, corners[i], 80, 150);
        trigon_index *index = locating_prepare(context, &set);
        for (int round = 0; round < 100; round++) {
            trigon_point point = {corners[i].x - 10 + 40 * random_unit(&source), corners[i].y - 10};
            point.y += 40 * random_unit(&source);
            answer given = ask(index, (trigon_nearest_options){.limit = INFINITY}, point);
            cr_assert_float_eq(geos_distance(geos, &set, (uint32_t)given.region, point), given.distance,
                               1e-12);
            for (uint32_t region = 0; region < set.region_count; region++)
                if (geos_distance(geos, &set, region, point) < given.distance - 1e-12)
                    cr_assert_fail("region %u is nearer to %a %a", region, point.x, point.y);
        }
        trigon_index_release(index);
        shapes_free(&set);
    }
    GEOS_finish_r(geos);
}

Test(nearest, nothing_is_near_in_an_empty_layer_or_to_a_missing_point) {
    shapes sets[] = {{0}, {0}, shapes_parse("0 0 1 0 0 1")};
    locating_end_region(&sets[1]);
    for (size_t i = 0; i < 3; i++) {
        trigon_index *index = locating_prepare(context, &sets[i]);
        for (int metres = 0; metres < 2; metres++) {
            answer given = ask(index, (trigon_nearest_options){.limit = INFINITY, .metres = metres},
                               (trigon_point){i < 2 ? 1 : NAN, 1});
            cr_expect(given.region == -1 && isnan(given.distance));
        }
        trigon_index_release(index);
        shapes_free(&sets[i]);
    }
}

Test(nearest, bad_limits_points_and_units_are_refused) {
    shapes set = shapes_parse("0 0 500 0 0 500");
    trigon_index *index = locating_prepare(context, &set);
    const struct {
        trigon_nearest_options options;
        trigon_status status;
    } cases[] = {{{.limit = -1}, TRIGON_BAD_ARGUMENT},
                 {{.limit = NAN}, TRIGON_BAD_ARGUMENT},
                 {{.limit = 1, .metres = true}, TRIGON_UNSUPPORTED},
                 {{.limit = 1}, TRIGON_BAD_COORDINATE}};
    const trigon_point points[] = {{0, 0}, {0x1p121, 0}};
    int32_t regions[2];
    double distances[2];
    for (size_t i = 0; i < 4; i++)
        cr_expect_eq(trigon_locate_nearest(context, index, cases[i].options, points, 2, regions, distances),
                     cases[i].status);
    cr_expect_eq(trigon_context_error(context)->vertex, 1);
    trigon_index_release(index);
    shapes_free(&set);
}

static trigon_status search_from_centre(trigon_context *failing, void *index) {
    answer given;
    trigon_status status = TRIGON_OK;
    for (int metres = 0; metres < 2 && status == TRIGON_OK; metres++)
        status =
            trigon_locate_nearest(failing, index, (trigon_nearest_options){.limit = 1e9, .metres = metres},
                                  &(trigon_point){0, 0}, 1, &given.region, &given.distance);
    return status;
}

/* Every edge is about as near as any other, so the queue grows many times. */
Test(nearest, each_failed_allocation_is_handled) {
    shapes set = {0};
    locating_add_circle(&set, (trigon_point){0, 0}, 1, 3000);
    trigon_index *index = locating_prepare(context, &set);
    harness_fail_each_allocation(search_from_centre, index);
    trigon_index_release(index);
    shapes_free(&set);
}
