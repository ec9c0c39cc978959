/* Convex pieces, against rational arithmetic and an exhaustive search. */
#include "core/space/box.h"
#include "tests/core/support/figures.h"
#include "tests/core/support/locating.h"
#include "tests/core/support/rational.h"
#include "tests/core/support/suite.h"
#include "tests/core/support/tiling.h"

#include <criterion/criterion.h>
#include <string.h>

enum {
    METHODS = TRIGON_DECOMPOSE_TRIANGLES + 1
};

static random_source source;

SUITE_WITH_CONTEXT(decompose);

static const char *text_of(const shapes *set) {
    return figure_text(&(figure){FIGURE_AREA, *set, 0});
}

static trigon_status cut(const shapes *set, trigon_decompose_options options, trigon_pieces *pieces) {
    trigon_regions regions = shapes_view(set);
    return trigon_decompose(context, &regions, options, pieces);
}

/* Returns how many pieces there are, or 0 if the optimal method refuses what may have a hole. */
static size_t check_tiling(const shapes *set, bool valid, trigon_decompose_method method,
                           uint32_t max_vertices) {
    trigon_decompose_options options = {method, max_vertices};
    trigon_pieces pieces;
    trigon_status status = cut(set, options, &pieces);
    bool may_have_hole = !valid || set->ring_count > 1;
    if (status == TRIGON_UNSUPPORTED && method == TRIGON_DECOMPOSE_OPTIMAL && may_have_hole)
        return 0;
    const char *fault =
        status ? trigon_context_error(context)->detail : tiling_fault(&source, set, valid, options, &pieces);
    cr_assert_null(fault, "%s: method %d, max_vertices %u, %s", fault, method, max_vertices, text_of(set));
    size_t count = pieces.count;
    trigon_pieces_free(&pieces);
    return count;
}

static shapes valid_region(terrain ground, uint32_t round) {
    return figure_region(&source, ground, 4 + round % 23, round % 3 == 0 ? 1 + round % 2 : 0, round % 5 == 0);
}

static void check_method(trigon_decompose_method method, bool valid) {
    for (terrain ground = 0; ground < TERRAIN_COUNT; ground++) {
        size_t pieces = 0;
        for (uint32_t round = 0; round < 40; round++) {
            shapes set =
                valid ? valid_region(ground, round) : shapes_random(&source, ground, 1, 4 + round % 5);
            pieces += check_tiling(&set, valid, method, 0);
            pieces += check_tiling(&set, valid, method, 3 + random_below(&source, 4));
            shapes_free(&set);
        }
        cr_assert_gt(pieces, 80, "terrain %d gave too few pieces to show anything", ground);
    }
}

Test(decompose, merge_tiles_valid_regions) {
    check_method(TRIGON_DECOMPOSE_MERGE, true);
}

Test(decompose, merge_tiles_invalid_regions) {
    check_method(TRIGON_DECOMPOSE_MERGE, false);
}

Test(decompose, optimal_tiles_valid_regions) {
    check_method(TRIGON_DECOMPOSE_OPTIMAL, true);
}

Test(decompose, optimal_tiles_invalid_regions) {
    check_method(TRIGON_DECOMPOSE_OPTIMAL, false);
}

Test(decompose, extend_tiles_valid_regions) {
    check_method(TRIGON_DECOMPOSE_EXTEND, true);
}

Test(decompose, extend_tiles_invalid_regions) {
    check_method(TRIGON_DECOMPOSE_EXTEND, false);
}

Test(decompose, triangles_tile_valid_regions) {
    check_method(TRIGON_DECOMPOSE_TRIANGLES, true);
}

Test(decompose, triangles_tile_invalid_regions) {
    check_method(TRIGON_DECOMPOSE_TRIANGLES, false);
}

Test(decompose, combs_circles_and_stars_are_tiled) {
    shapes sets[] = {locating_comb(30, 0), locating_comb(30, 0.3), {0}, {0}};
    locating_add_circle(&sets[2], (trigon_point){3, 4}, 2, 60);
    shapes_add_star(&sets[3], &source, (trigon_point){0, 0}, 1, 150);
    shapes_end_polygon(&sets[3]);
    shapes_end_region(&sets[3]);
    for (size_t i = 0; i < sizeof sets / sizeof *sets; i++) {
        for (trigon_decompose_method method = 0; method < (int)METHODS; method++) {
            check_tiling(&sets[i], true, method, 0);
            check_tiling(&sets[i], true, method, 8);
        }
        shapes_free(&sets[i]);
    }
}

/* Lists them in order, each ring taken alone, and returns how many there are. */
static size_t find_reflex(const shapes *set, trigon_point *reflex) {
    size_t found = 0;
    for (uint32_t ring = 0, polygon = 0; ring < set->ring_count; ring++) {
        const trigon_point *points = set->points + set->ring_starts[ring];
        uint32_t count = set->ring_starts[ring + 1] - set->ring_starts[ring];
        bool shell = set->polygon_starts[polygon] == ring;
        polygon += shell;
        int inward = shell ? tiling_winding(points, count) : -tiling_winding(points, count);
        for (uint32_t i = 0; i < count; i++)
            if (rational_orientation(points[(i + count - 1) % count], points[i], points[(i + 1) % count]) ==
                -inward)
                reflex[found++] = points[i];
    }
    return found;
}

Test(decompose, reflex_vertices_are_listed_in_order_by_every_method) {
    for (uint32_t round = 0; round < 640; round++) {
        shapes set = figure_region(&source, round % TERRAIN_COUNT, 4 + round % 11, 0, 0);
        trigon_point reflex[32];
        size_t count = find_reflex(&set, reflex);
        trigon_pieces pieces;
        cr_assert_eq(cut(&set, (trigon_decompose_options){round / TERRAIN_COUNT % METHODS, 0}, &pieces),
                     TRIGON_OK);
        cr_assert(pieces.reflex_count == count && pieces.convex == (count == 0), "%s", text_of(&set));
        for (size_t i = 0; i < count; i++)
            cr_assert(pieces.reflex_vertices[i].x == reflex[i].x &&
                          pieces.reflex_vertices[i].y == reflex[i].y,
                      "%s", text_of(&set));
        cr_assert_eq(pieces.warnings.count, 0, "%s", text_of(&set));
        trigon_pieces_free(&pieces);
        shapes_free(&set);
    }
}

Test(decompose, extend_makes_a_piece_at_most_for_each_reflex_vertex_and_part) {
    for (terrain ground = 0; ground < TERRAIN_COUNT; ground++)
        for (uint32_t round = 0; round < 150; round++) {
            shapes set = valid_region(ground, round);
            trigon_point reflex[32];
            trigon_pieces pieces;
            cr_assert_eq(cut(&set, (trigon_decompose_options){TRIGON_DECOMPOSE_EXTEND, 0}, &pieces),
                         TRIGON_OK);
            cr_assert_leq(pieces.count, find_reflex(&set, reflex) + set.polygon_count, "%zu pieces: %s",
                          pieces.count, text_of(&set));
            trigon_pieces_free(&pieces);
            shapes_free(&set);
        }
}

static void check_optimal(terrain ground, uint32_t points, uint32_t max_vertices) {
    shapes set = figure_region(&source, ground, points, 0, 0);
    trigon_pieces pieces;
    cr_assert_eq(cut(&set, (trigon_decompose_options){TRIGON_DECOMPOSE_OPTIMAL, max_vertices}, &pieces),
                 TRIGON_OK);
    trigon_box box = box_of_points(set.points, set.point_count);
    /* The solver sees a piece's widest triangle, which has over half of its width. */
    double wide = 2 * greater(box.max.x - box.min.x, box.max.y - box.min.y) / 500;
    uint32_t fewest = tiling_optimal_count(set.points, set.point_count, max_vertices, 0);
    uint32_t fewest_wide = tiling_optimal_count(set.points, set.point_count, max_vertices, wide);
    cr_assert(fewest <= pieces.count && pieces.count <= fewest_wide,
              "%zu pieces, not %u to %u: max_vertices %u, %s", pieces.count, fewest, fewest_wide,
              max_vertices, text_of(&set));
    trigon_pieces_free(&pieces);
    shapes_free(&set);
}

Test(decompose, optimal_equals_an_exhaustive_search_unless_that_makes_a_sliver) {
    for (terrain ground = 0; ground < TERRAIN_COUNT; ground++)
        for (uint32_t round = 0; round < (ground == TERRAIN_GRID ? 1500 : 150); round++)
            check_optimal(ground, 4 + round % 11, 0);
}

Test(decompose, optimal_with_max_vertices_equals_an_exhaustive_search_in_general_position) {
    for (uint32_t round = 0; round < 1000; round++)
        check_optimal(TERRAIN_UNIT, 4 + round % 11, 3 + round % 4);
}

static void expect_refusal(shapes set, trigon_decompose_options options, trigon_status status) {
    trigon_pieces pieces;
    cr_assert_eq(cut(&set, options, &pieces), status);
    cr_assert(pieces.count == 0 && !pieces.points);
    shapes_free(&set);
}

Test(decompose, optimal_refuses_holes_and_parts_over_its_limit) {
    trigon_decompose_options options = {.method = TRIGON_DECOMPOSE_OPTIMAL};
    expect_refusal(shapes_parse("0 0, 1 0, 0 1 / 0 0, 9 0, 0 9; 1 1, 2 1, 1 2"), options, TRIGON_UNSUPPORTED);
    cr_assert_eq(trigon_context_error(context)->region, 1);
    expect_refusal(locating_comb(TRIGON_OPTIMAL_MAX_VERTICES / 4, 0), options, TRIGON_TOO_LARGE);
    shapes largest = locating_comb(TRIGON_OPTIMAL_MAX_VERTICES / 4 - 1, 0);
    cr_assert_gt(check_tiling(&largest, true, options.method, 0), 0);
    shapes_free(&largest);
}

Test(decompose, bad_options_and_coordinates_are_refused) {
    expect_refusal(shapes_parse("0 0, 1 0, 0 1"), (trigon_decompose_options){0, 2}, TRIGON_BAD_ARGUMENT);
    expect_refusal(shapes_parse("0 0, 1 0, nan 1"), (trigon_decompose_options){0}, TRIGON_BAD_COORDINATE);
}

static void expect_equal_bytes(const void *a, const void *b, size_t size) {
    cr_assert(size == 0 || memcmp(a, b, size) == 0);
}

Test(decompose, regions_are_cut_apart_from_each_other_and_alike_on_threads) {
    shapes set = locating_fences(&source, (trigon_point){0, 0}, 3000, 12);
    trigon_regions regions = shapes_view(&set);
    trigon_context *threaded = harness_open(3);
    trigon_decompose_options choices[] = {{0}, {TRIGON_DECOMPOSE_EXTEND, 5}, {TRIGON_DECOMPOSE_TRIANGLES, 0}};
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++) {
        trigon_pieces all, alone;
        cr_assert_eq(trigon_decompose(threaded, &regions, choices[i], &all), TRIGON_OK);
        size_t piece = 0, reflex = 0;
        for (uint32_t region = 0; region < set.region_count; region++) {
            trigon_regions one = {set.points, set.ring_starts, set.polygon_starts, set.region_starts + region,
                                  1};
            cr_assert_eq(trigon_decompose(context, &one, choices[i], &alone), TRIGON_OK);
            cr_assert(piece + alone.count <= all.count && reflex + alone.reflex_count <= all.reflex_count);
            size_t start = all.starts[piece];
            for (size_t k = 0; k < alone.count; k++, piece++)
                cr_assert(all.regions[piece] == region &&
                          all.starts[piece + 1] == start + alone.starts[k + 1]);
            expect_equal_bytes(all.points + start, alone.points,
                               alone.starts[alone.count] * sizeof *all.points);
            expect_equal_bytes(all.reflex_vertices + reflex, alone.reflex_vertices,
                               alone.reflex_count * sizeof *all.points);
            reflex += alone.reflex_count;
            trigon_pieces_free(&alone);
        }
        cr_assert(piece == all.count && reflex == all.reflex_count);
        trigon_pieces_free(&all);
    }
    harness_close(threaded);
    shapes_free(&set);
}

static trigon_status cut_and_free(trigon_context *failing, void *settings) {
    shapes set =
        shapes_parse("0 0, 6 0, 6 5, 5 1, 4 5, 3 2, 2 5, 0 5, 0 3 / 0 0, 4 3, 4 0, 0 2 | 3 1, 7 1, 7 2");
    trigon_regions regions = shapes_view(&set);
    trigon_decomposition result;
    trigon_status status = trigon_decomposition_build(failing, &regions, settings, &result);
    cr_assert_eq(result.pieces.count > 0, status == TRIGON_OK);
    trigon_decomposition_free(&result);
    shapes_free(&set);
    return status;
}

Test(decompose, every_failed_allocation_is_reported_and_leaks_nothing) {
    for (uint32_t i = 0; i < 2 * METHODS; i++)
        harness_fail_each_allocation(
            cut_and_free, &(trigon_decompose_settings){{i / 2, i % 2 * 4},
                                                       i % 2 * 0.7,
                                                       .neighbors = i / 2 != TRIGON_DECOMPOSE_EXTEND});
}
