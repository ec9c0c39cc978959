/* Convex pieces with min_width and neighbors. */
#include "core/exact/coordinates.h"
#include "core/space/box.h"
#include "tests/core/support/figures.h"
#include "tests/core/support/suite.h"
#include "tests/core/support/tiling.h"

#include <criterion/criterion.h>

static random_source source;

SUITE_WITH_CONTEXT(decomposition);

static const char *text_of(const shapes *set) {
    return figure_text(&(figure){FIGURE_AREA, *set, 0});
}

static trigon_decomposition build(const shapes *set, trigon_decompose_settings settings) {
    trigon_regions regions = shapes_view(set);
    trigon_decomposition result;
    cr_assert_eq(trigon_decomposition_build(context, &regions, &settings, &result), TRIGON_OK);
    return result;
}

static double width_of(const trigon_pieces *pieces, size_t piece) {
    return tiling_width(pieces->points + pieces->starts[piece],
                        pieces->starts[piece + 1] - pieces->starts[piece]);
}

Test(decomposition, optimal_sets_nothing_aside_if_an_exhaustive_search_finds_wide_pieces) {
    size_t avoided = 0;
    for (uint32_t round = 0; round < 600; round++) {
        shapes set = figure_region(&source, TERRAIN_UNIT, 7 + round % 5, 0, 0);
        trigon_decomposition plain =
            build(&set, (trigon_decompose_settings){.options.method = TRIGON_DECOMPOSE_OPTIMAL});
        double least = INFINITY;
        for (size_t i = 0; i < plain.pieces.count; i++)
            least = lesser(least, width_of(&plain.pieces, i));
        if (tiling_optimal_count(set.points, set.point_count, 0, 2.1 * least) <= plain.pieces.count + 3) {
            trigon_decomposition wide = build(
                &set, (trigon_decompose_settings){{TRIGON_DECOMPOSE_OPTIMAL, 0}, .min_width = 1.05 * least});
            cr_assert_eq(wide.slivers.count, 0, "%s", text_of(&set));
            avoided++;
            trigon_decomposition_free(&wide);
        }
        trigon_decomposition_free(&plain);
        shapes_free(&set);
    }
    cr_assert_gt(avoided, 5);
}

static bool has_edge(const trigon_pieces *pieces, size_t piece, trigon_point from, trigon_point to) {
    for (size_t end = pieces->starts[piece + 1], before = end - 1, at = pieces->starts[piece]; at < end;
         before = at++)
        if (point_equal(pieces->points[before], from) && point_equal(pieces->points[at], to))
            return true;
    return false;
}

static double perimeter_of(const shapes *set) {
    double length = 0;
    for (uint32_t ring = 0; ring < set->ring_count; ring++)
        for (uint32_t end = set->ring_starts[ring + 1], before = end - 1, at = set->ring_starts[ring];
             at < end; before = at++)
            length +=
                hypot(set->points[at].x - set->points[before].x, set->points[at].y - set->points[before].y);
    return length;
}

/* Checks each link, and returns the length of the edges that have none. */
static double unlinked_length(const trigon_decomposition *result) {
    const trigon_pieces *pieces = &result->pieces;
    double length = 0;
    for (size_t piece = 0; piece < pieces->count; piece++)
        for (size_t end = pieces->starts[piece + 1], edge = end - 1, at = pieces->starts[piece]; at < end;
             edge = at++) {
            trigon_point from = pieces->points[edge], to = pieces->points[at];
            if (result->neighbors[edge] == TRIGON_NONE)
                length += hypot(to.x - from.x, to.y - from.y);
            else
                cr_assert(has_edge(pieces, result->neighbors[edge], to, from));
        }
    return length;
}

Test(decomposition, every_edge_has_a_neighbor_or_is_on_the_boundary) {
    for (uint32_t round = 0; round < 900; round++) {
        shapes set = figure_region(&source, round % 2 ? TERRAIN_GRID : TERRAIN_UNIT, 4 + round % 23,
                                   round % 3 == 0, 0);
        bool optimal = round % 7 < 3 && set.ring_count == 1;
        trigon_decompose_options options = {optimal ? TRIGON_DECOMPOSE_OPTIMAL : TRIGON_DECOMPOSE_MERGE,
                                            round % 11 < 3 ? 0 : round % 11};
        trigon_decomposition result = build(&set, (trigon_decompose_settings){options, .neighbors = true});
        cr_assert_null(tiling_fault(&source, &set, true, options, &result.pieces), "%s", text_of(&set));
        cr_assert_float_eq(unlinked_length(&result) / perimeter_of(&set), 1, 1e-12, "%s", text_of(&set));
        trigon_decomposition_free(&result);
        shapes_free(&set);
    }
}

Test(decomposition, bad_settings_are_refused) {
    shapes set = shapes_parse("0 0, 1 0, 0 1");
    trigon_regions regions = shapes_view(&set);
    const trigon_decompose_settings bad[] = {
        {.min_width = -1}, {.min_width = NAN}, {{TRIGON_DECOMPOSE_EXTEND, 0}, .neighbors = true}};
    trigon_decomposition result;
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        cr_assert_eq(trigon_decomposition_build(context, &regions, &bad[i], &result), TRIGON_BAD_ARGUMENT);
    shapes_free(&set);
}
