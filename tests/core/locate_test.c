/* Answers, against brute force in rational arithmetic. */
#include "tests/core/support/locating.h"
#include "tests/core/support/rational.h"
#include "tests/core/support/suite.h"

#include <criterion/criterion.h>
#include <stdlib.h>

static random_source source;
static locating_tally tally;

SUITE_WITH_CONTEXT(locate);

/* Frees the set. */
static void check_layer(shapes set, size_t count) {
    if (set.point_count > 0) {
        trigon_index *index = locating_prepare(context, &set);
        trigon_point *points = locating_points(&source, &set, count);
        locating_check(context, index, &set, points, count, &tally);
        free(points);
        trigon_index_release(index);
    }
    shapes_free(&set);
}

static void expect_every_place(void) {
    for (size_t place = 0; place < 3; place++)
        cr_assert_gt(tally.places[place], 20, "too few points had place %zu", place);
    tally = (locating_tally){0};
}

Test(locate, dirty_polygons_match_brute_force_on_every_terrain) {
    for (terrain ground = 0; ground < TERRAIN_COUNT; ground++) {
        for (uint32_t round = 0; round < 60; round++)
            check_layer(shapes_random(&source, ground, 1 + round % 4, 3 + round % 10), 150);
        expect_every_place();
    }
}

/* Small among empty space, so that the cells divide many times before they reach the rings. */
Test(locate, dirty_polygons_match_brute_force_deep_in_the_grid) {
    for (terrain ground = 0; ground < TERRAIN_HUGE; ground++)
        for (int round = 0; round < 24; round++) {
            shapes set = shapes_random(&source, ground, 3, 8);
            trigon_point near = random_point(&source, ground);
            double distance = ldexp(ground == TERRAIN_TINY ? 0x1p-115 : 1, round);
            locating_add_circle(&set, (trigon_point){near.x - distance, near.y - distance}, distance / 9, 60);
            check_layer(set, 200);
        }
    expect_every_place();
}

Test(locate, valid_polygons_with_holes_match_brute_force) {
    const trigon_point corners[] = {{-10, -10}, {512345.6, 5412345.7}, {-0x1p40, 0x1p38}};
    for (size_t i = 0; i < 3; i++) {
        check_layer(locating_fences(&source, corners[i], 300, 20), 1200);
        check_layer(locating_fences(&source, corners[i], 3, 2000), 600);
        expect_every_place();
    }
}

Test(locate, crowded_layers_match_brute_force) {
    shapes circle = {0};
    locating_add_circle(&circle, (trigon_point){3, 4}, 5, 6000);
    check_layer(circle, 1000);
    check_layer(locating_comb(1500, 0), 1000);
    check_layer(locating_comb(200, 0.75), 500);
    check_layer(locating_nest(&source, 200, 4), 300);
    check_layer(locating_nest(&source, 150, 60), 500);
    expect_every_place();
}

Test(locate, a_fan_of_triangles_matches_brute_force) {
    shapes set = {0};
    for (int blade = -100; blade < 100; blade++) {
        shapes_add_point(&set, (trigon_point){0, 0});
        shapes_add_point(&set, (trigon_point){blade + blade % 2, 64});
        shapes_add_point(&set, (trigon_point){blade + 1, 64});
        locating_end_region(&set);
    }
    check_layer(set, 600);
    expect_every_place();
}

Test(locate, a_polygon_of_many_rings_matches_brute_force) {
    shapes set = {0};
    shapes_add_star(&set, &source, (trigon_point){10, 10}, 30, 50);
    for (uint32_t hole = 0; hole < 300; hole++) {
        trigon_point centre = {random_below(&source, 20), 0};
        centre.y = random_below(&source, 20);
        shapes_add_star(&set, &source, centre, 0.5, hole % 20);
    }
    locating_end_region(&set);
    check_layer(set, 1500);
    expect_every_place();
}

Test(locate, one_far_region_does_not_spoil_the_others) {
    shapes set = locating_fences(&source, (trigon_point){0, 0}, 400, 8);
    /* A heap of more boxes than a shortlist holds. */
    for (int i = 0; i < 40; i++)
        locating_add_circle(&set, (trigon_point){20, 20}, 1 + i / 8.0, 7);
    locating_add_circle(&set, (trigon_point){1e30, 1e30}, 1e29, 5);
    check_layer(set, 600);
    expect_every_place();
}

Test(locate, degenerate_layers_match_brute_force) {
    const char *layers[] = {"3 3",
                            "0 0, 8 0",
                            "0 0, 0 8, 0 4",
                            "1 1, 5 5, 3 3 / 2 2",
                            "0 0, 8 0, 8 8; 6 2, 6 2",
                            "0 0, 8 0, 0 8; 0 0, 8 0, 0 8",
                            "; / 0 0, 8 0, 0 8 | / ",
                            "1e-40 0, 0 1e-40, -1e-40 0"};
    for (size_t i = 0; i < sizeof layers / sizeof *layers; i++)
        check_layer(shapes_parse(layers[i]), 300);
    expect_every_place();
}

static void expect_place(const char *layer, trigon_point point, rational_place expected) {
    shapes set = shapes_parse(layer);
    trigon_index *index = locating_prepare(context, &set);
    int32_t region = 0;
    bool touching = false;
    cr_assert_eq(
        trigon_locate_first(context, index, (trigon_locate_options){0}, &point, 1, &region, &touching),
        TRIGON_OK);
    cr_expect(region == (expected == RATIONAL_OUTSIDE ? -1 : 0) &&
                  touching == (expected == RATIONAL_BOUNDARY),
              "(%g, %g) in %s", point.x, point.y, layer);
    trigon_index_release(index);
    shapes_free(&set);
}

Test(locate, any_ring_is_boundary_unless_another_polygon_holds_it) {
    expect_place("0 0, 4 0, 9 0, 4 0, 4 4", (trigon_point){7, 0}, RATIONAL_BOUNDARY);
    expect_place("0 0, 4 0, 9 0, 4 0, 4 4", (trigon_point){7, 0x1p-120}, RATIONAL_OUTSIDE);
    expect_place("0 0, 4 0, 9 0, 4 0, 4 4", (trigon_point){7, 0x1p-121}, RATIONAL_BOUNDARY);
    expect_place("0 0, 8 0, 8 8, 0 8; 3 5", (trigon_point){3, 5}, RATIONAL_BOUNDARY);
    expect_place("0 0, 8 0, 8 8, 0 8 | 3 5", (trigon_point){3, 5}, RATIONAL_INSIDE);
    expect_place("0 0, 4 0, 4 4, 0 4 | 4 0, 8 0, 8 4, 4 4", (trigon_point){4, 2}, RATIONAL_BOUNDARY);
    expect_place("0 0, 4 0, 4 4, 0 4 | 3 0, 8 0, 8 4, 3 4", (trigon_point){4, 2}, RATIONAL_INSIDE);
    expect_place("0 0, 4 0, 4 4, 0 4; 3 0, 8 0, 8 4, 3 4", (trigon_point){3.5, 2}, RATIONAL_OUTSIDE);
    expect_place("0 0, 4 0, 4 4, 0 4", (trigon_point){2, 2}, RATIONAL_INSIDE);
}

Test(locate, far_points_and_nan_match_nothing) {
    const trigon_point points[] = {{NAN, 1},     {1, NAN},      {NAN, INFINITY},
                                   {0x1p120, 1}, {1, -0x1p120}, {-9, 99}};
    for (size_t i = 0; i < sizeof points / sizeof *points; i++) {
        expect_place("0 0, 4 0, 4 4, 0 4", points[i], RATIONAL_OUTSIDE);
        expect_place(
            "1 1, 0x1.0000000000003p0 0x1.0000000000002p0, 0x1.0000000000003p0 1, 1 0x1.0000000000003p0",
            points[i], RATIONAL_OUTSIDE);
    }
}
