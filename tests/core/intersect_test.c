#include "tests/core/support/figures.h"
#include "tests/core/support/overlapping.h"
#include "tests/core/support/suite.h"

SUITE_WITH_CONTEXT(intersect);

static size_t check_and_free(shapes regions, shapes features) {
    size_t pairs = overlapping_check(context, &regions, &features);
    shapes_free(&regions);
    shapes_free(&features);
    return pairs;
}

static trigon_status intersect(trigon_context *within, const shapes *regions, const shapes *features,
                               trigon_intersect_options options, trigon_overlaps *found) {
    trigon_regions layer = shapes_view(regions);
    trigon_index *index = NULL;
    trigon_status status = trigon_index_create(within, &layer, &index);
    *found = (trigon_overlaps){0};
    if (status == TRIGON_OK)
        status = trigon_intersect(within, index, &(trigon_features){.regions = shapes_view(features)},
                                  options, found);
    trigon_index_release(index);
    return status;
}

Test(intersect, invalid_lattice_polygons_measure_as_in_rational_arithmetic) {
    random_source source = {1};
    size_t pairs = 0;
    for (int round = 0; round < 120; round++) {
        shapes regions = shapes_random(&source, TERRAIN_GRID, 2, 4);
        pairs += check_and_free(regions, shapes_random(&source, TERRAIN_GRID, 2, 4));
    }
    cr_assert_gt(pairs, 200);
}

Test(intersect, valid_lattice_polygons_measure_as_in_rational_arithmetic) {
    random_source source = {2};
    size_t pairs = 0;
    for (uint32_t round = 0; round < 400; round++) {
        shapes regions = figure_region(&source, TERRAIN_GRID, 7, round % 2, round % 3 == 0);
        pairs +=
            check_and_free(regions, figure_region(&source, TERRAIN_GRID, 7, round % 5 == 0, round % 7 == 0));
    }
    cr_assert_gt(pairs, 400);
}

Test(intersect, near_misses_are_decided_exactly_on_every_terrain) {
    random_source source = {3};
    for (terrain ground = 0; ground < TERRAIN_COUNT; ground++) {
        size_t pairs = 0;
        for (int round = 0; round < 20; round++) {
            shapes regions = shapes_random(&source, ground, 1, 4);
            pairs += check_and_free(regions, shapes_random(&source, ground, 1, 4));
        }
        cr_assert_gt(pairs, 0);
    }
}

Test(intersect, rings_that_only_touch_make_no_pair) {
    const char *neighbours = "4 0 6 0 6 4 4 4/4 4 6 5 5 6/1 1 3 1 3 3 1 3/2 0 3 -1 1 -1/4 1 5 1 5 2 4 2";
    shapes regions = shapes_parse("0 0 4 0 4 4 0 4;1 1 3 1 3 3 1 3"), features = shapes_parse(neighbours);
    trigon_overlaps found;
    cr_assert_eq(intersect(context, &regions, &features, (trigon_intersect_options){0}, &found), TRIGON_OK);
    cr_assert_eq(found.count, 0);
    trigon_overlaps_free(&found);
    check_and_free(regions, features);
}

/* Triangles with jittered corners, which cover 0 to `side` both ways with room to spare. */
static shapes make_tiling(random_source *source, uint32_t side) {
    trigon_point corners[32][32];
    shapes tiles = {0};
    for (uint32_t y = 0; y < side + 3; y++)
        for (uint32_t x = 0; x < side + 3; x++)
            corners[y][x] =
                (trigon_point){x - 1.0 + random_unit(source) / 4, y - 1.0 + random_unit(source) / 4};
    for (uint32_t y = 0; y < side + 2; y++)
        for (uint32_t x = 0; x < 2 * (side + 2); x++) {
            shapes_add_point(&tiles, corners[y][x / 2]);
            shapes_add_point(&tiles, corners[y + x % 2][x / 2 + 1 - x % 2]);
            shapes_add_point(&tiles, corners[y + 1][x / 2 + 1]);
            shapes_end_ring(&tiles);
            shapes_end_polygon(&tiles);
            shapes_end_region(&tiles);
        }
    return tiles;
}

Test(intersect, shares_over_a_tiling_add_up_to_one) {
    enum {
        FEATURES = 600
    };
    random_source source = {4};
    shapes tiles = make_tiling(&source, 24), stars = {0};
    for (uint32_t i = 0; i < FEATURES; i++) {
        trigon_point centre = {6 + 12 * random_unit(&source), 6 + 12 * random_unit(&source)};
        shapes_add_star(&stars, &source, centre, i % 4 ? 0.05 : 5, i % 4 ? 8 : 100);
        shapes_end_polygon(&stars);
        shapes_end_region(&stars);
    }
    for (int metres = 0; metres < 2; metres++) {
        trigon_overlaps found;
        double shares[FEATURES] = {0};
        cr_assert_eq(intersect(context, &tiles, &stars, (trigon_intersect_options){.metres = metres}, &found),
                     TRIGON_OK);
        for (size_t i = 0; i < found.count; i++)
            shares[found.items[i].feature] += found.items[i].share;
        for (uint32_t i = 0; i < FEATURES; i++)
            cr_assert_float_eq(shares[i], 1, 1e-11);
        trigon_overlaps_free(&found);
    }
    shapes_free(&tiles);
    shapes_free(&stars);
}

Test(intersect, a_failure_names_the_feature) {
    shapes regions = shapes_parse("0 0 9 0 9 999 0 999");
    shapes features = shapes_parse("1 1 2 1 2 2/1 1 2 1 2 200/1 1 2 1 2 1e300");
    const struct {
        trigon_intersect_options options;
        trigon_status status;
        uint32_t feature;
    } cases[] = {{{.overlap_limit = 1}, TRIGON_TOO_LARGE, 1},
                 {{.metres = true}, TRIGON_UNSUPPORTED, 1},
                 {{.clip = true}, TRIGON_BAD_COORDINATE, 2}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        trigon_overlaps found;
        cr_assert_eq(intersect(context, &regions, &features, cases[i].options, &found), cases[i].status);
        cr_assert_eq(trigon_context_error(context)->region, cases[i].feature);
        cr_assert_eq(found.count, 0);
    }
    shapes_free(&regions);
    shapes_free(&features);
}

static trigon_status clip_bow_tie(trigon_context *within, void *data) {
    const shapes *sets = data;
    trigon_overlaps found;
    trigon_status status =
        intersect(within, &sets[0], &sets[1], (trigon_intersect_options){.clip = true}, &found);
    trigon_overlaps_free(&found);
    return status;
}

Test(intersect, every_failed_allocation_is_survived) {
    shapes sets[] = {shapes_parse("0 0 4 0 4 4 0 4/3 3 9 3 9 9"),
                     shapes_parse("1 1 6 5 6 1 1 5|0 0 2 0 2 2/1 1 2 1 2 2")};
    harness_fail_each_allocation(clip_bow_tie, sets);
    shapes_free(&sets[0]);
    shapes_free(&sets[1]);
}
