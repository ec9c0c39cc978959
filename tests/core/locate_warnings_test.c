/* An index's warnings and count of triangles, against the arrangement of every polygon and region. */
#include "core/arrangement/arrangement.h"
#include "core/base/warnings.h"
#include "core/locate/index.h"
#include "tests/core/support/locating.h"
#include "tests/core/support/suite.h"

#include <criterion/criterion.h>
#include <stdlib.h>

static random_source source;
static size_t clean_layers, kinds_met[TRIGON_UNREFINABLE + 1];

SUITE_WITH_CONTEXT(locate_warnings);

/* Adds a region's warnings, with no place for an overlap of its polygons, and returns its triangles. */
static size_t arrange_region(const trigon_regions *regions, uint32_t region, trigon_warnings *warnings) {
    arrangement arranged = {0};
    size_t triangles = 0;
    for (uint32_t polygon = regions->region_starts[region]; polygon < regions->region_starts[region + 1];
         polygon++) {
        cr_assert_eq(arrangement_build_polygon(context, &arranged, regions, region, polygon, warnings),
                     TRIGON_OK);
        for (size_t i = 0; i < arranged.mesh.triangles.count; i++)
            triangles += triangle_is_inside(&arranged.mesh.triangles.items[i]);
    }
    cr_assert_eq(arrangement_build_region(context, &arranged, regions, region, &(trigon_warnings){0}),
                 TRIGON_OK);
    if (!isnan(arranged.overlap.x))
        warnings_add(warnings, TRIGON_OVERLAPPING_PARTS, region, (trigon_point){NAN, NAN});
    arrangement_free(&arranged);
    return triangles;
}

/* Frees the set. */
static void check_layer(shapes set) {
    trigon_index *index = locating_prepare(context, &set);
    /* Which vertex a warning about holes names depends on whether the rings are closed. */
    trigon_regions regions = index_view_of(index).index->regions;
    trigon_index_summary summary;
    uint32_t *counts = malloc((set.region_count + 1) * sizeof *counts);
    void *image = NULL;
    size_t size = 0, triangles = 0;
    cr_assert_eq(index_build(context, &regions, counts, &summary, &image, &size), TRIGON_OK);
    trigon_warnings expected = {0};
    for (uint32_t region = 0; region < set.region_count; region++) {
        size_t before = expected.count;
        triangles += arrange_region(&regions, region, &expected);
        if (counts[region] != expected.count - before)
            cr_assert_fail("region %u has %u warnings for %zu", region, counts[region],
                           expected.count - before);
    }
    cr_assert(summary.triangles == triangles && summary.warnings.count == expected.count);
    for (size_t i = 0; i < expected.count && i < TRIGON_MAX_WARNINGS; i++) {
        trigon_warning want = expected.first[i], got = summary.warnings.first[i];
        if (got.kind != want.kind || got.region != want.region ||
            !(isnan(want.at.x) || point_equal(got.at, want.at)))
            cr_assert_fail("warning %zu is %s for %s", i, trigon_warning_code(got.kind),
                           trigon_warning_code(want.kind));
        kinds_met[want.kind]++;
    }
    clean_layers += expected.count == 0;
    free(counts);
    trigon_memory_free(image);
    trigon_index_release(index);
    shapes_free(&set);
}

Test(locate_warnings, dirty_polygons_get_the_arrangements_warnings) {
    for (uint32_t round = 0; round < 4000; round++)
        check_layer(shapes_random(&source, round % TERRAIN_COUNT, 1 + round % 3, 3 + round / 8 % 5));
    for (trigon_warning_kind kind = 0; kind <= TRIGON_NO_AREA; kind++)
        cr_expect_gt(kinds_met[kind], 20, "%s was rare", trigon_warning_code(kind));
}

/* A star on a lattice, where it may touch itself and others. One point may be moved or repeated. */
static void add_flawed_star(shapes *set, double spread, double radius) {
    uint32_t points = 3 + random_below(&source, radius > 20 ? 70 : 10),
             flawed = random_below(&source, 6 * points);
    trigon_point centre = {round(spread * random_unit(&source)), 0};
    centre.y = round(spread * random_unit(&source));
    for (uint32_t i = 0; i < points; i++) {
        double reach = radius * (0.7 + 0.3 * random_unit(&source));
        double angle = 2 * M_PI * (i == flawed ? random_below(&source, points) : i) / points;
        trigon_point point = {centre.x + round(reach * cos(angle)), centre.y + round(reach * sin(angle))};
        do
            shapes_add_point(set, point);
        while (random_below(&source, 12) == 0);
    }
    shapes_end_ring(set);
}

Test(locate_warnings, nearly_clean_polygons_get_the_arrangements_warnings) {
    for (uint32_t round = 0; round < 3000; round++) {
        shapes set = {0};
        double radius = round % 2 ? 12 : 300;
        for (uint32_t polygons = 1 + round % 3; polygons > 0; polygons--) {
            double spread = round % 3 ? radius * (round % 5) : radius / 2;
            add_flawed_star(&set, spread, polygons > 1 && round % 7 == 0 ? radius / 8 : radius);
            for (uint32_t holes = round % 3 ? round % 11 == 0 : random_below(&source, round % 4 ? 3 : 12);
                 holes > 0; holes--)
                add_flawed_star(&set, spread,
                                ldexp(radius, -2 - (int)random_below(&source, radius > 20 ? 5 : 2)));
            shapes_end_polygon(&set);
        }
        shapes_end_region(&set);
        check_layer(set);
    }
    cr_expect_gt(clean_layers, 300);
    for (trigon_warning_kind kind = 0; kind <= TRIGON_OVERLAPPING_PARTS; kind++)
        cr_expect_gt(kinds_met[kind], 20, "%s was rare", trigon_warning_code(kind));
}

static void expect_warning(const char *layer, const char *code) {
    shapes set = shapes_parse(layer);
    trigon_index *index = locating_prepare(context, &set);
    const trigon_warnings *warnings = &trigon_index_describe(index)->warnings;
    cr_expect_eq(warnings->count, code != NULL, "%s", layer);
    if (code && warnings->count)
        cr_expect_str_eq(trigon_warning_code(warnings->first[0].kind), code, "%s", layer);
    trigon_index_release(index);
    shapes_free(&set);
}

Test(locate_warnings, polygons_overlap_only_if_they_share_area) {
    expect_warning("0 0, 4 0, 4 4, 0 4 | 3 1, 8 1, 8 3, 3 3", "overlapping_parts");
    expect_warning("0 0, 4 0, 4 4, 0 4 | 0 0, 4 0, 4 4, 0 4", "overlapping_parts");
    expect_warning("1 1, 2 1, 1 2 | 9 9, 8 9, 9 8 | 0 0, 4 0, 4 4, 0 4", "overlapping_parts");
    expect_warning("0 0, 4 0, 4 4, 0 4 | 9 5, 4 4, 5 9", NULL);
    expect_warning("0 0, 4 1, 5 5, 1 4 | 9 -3, 7 6, 5 5, 2 3, 0 0, -1 -3", "overlapping_parts");
    expect_warning("0 0, 4 0, 4 4, 0 4 | 1 2, 4 4, 2 1", "overlapping_parts");
    expect_warning("0 0, 4 0, 4 4, 0 4 | 4 0, 8 0, 8 4, 4 4", NULL);
    expect_warning("0 0, 9 0, 9 9, 0 9; 1 1, 8 1, 8 8, 1 8 | 2 2, 7 2, 7 7", NULL);
    expect_warning("0 0, 4 0, 4 4, 0 4 / 3 1, 8 1, 8 3, 3 3", NULL);
}

Test(locate_warnings, holes_are_placed_exactly) {
    expect_warning("1 0, 4 0, 4 4, 1 4; 0 1, 0x1.fffffffffffffp-1 2, 0 3", "hole_outside_shell");
    expect_warning("-1 0, 1 0, 1 4, -1 4; 0 1, 0x1.fffffffffffffp-1 2, 0 3", NULL);
    expect_warning("1 1, 2 1, 1 2; 0 0, 9 0, 0 9", "hole_outside_shell");
    expect_warning("0 0, 9 0, 9 9, 0 9; 1 1, 8 1, 8 8, 1 8; 2 2, 7 2, 7 7", "overlapping_holes");
}

/* Fails unless the set can be prepared within so many steps a vertex. */
static trigon_index *prepare_within(const shapes *set, uint64_t steps) {
    trigon_context *limited =
        trigon_context_create(&(trigon_context_options){.work_limit = steps * set->point_count});
    trigon_index *index = locating_prepare(limited, set);
    trigon_context_destroy(limited);
    return index;
}

Test(locate_warnings, a_ring_that_crosses_itself_millions_of_times_gets_one_warning_and_answers) {
    shapes set = locating_fences(&source, (trigon_point){0, 0}, 2, 8);
    /* Each edge of this star polygon crosses nearly all the others. */
    for (uint32_t i = 0; i < 4001; i++) {
        double angle = 2 * M_PI * (i * 1999 % 4001) / 4001;
        shapes_add_point(&set, (trigon_point){cos(angle), sin(angle)});
    }
    locating_end_region(&set);
    /* A bow tie, which is noded in the memory that the attempt on the star left behind. */
    const trigon_point bow_tie[] = {{0, 0}, {2, 2}, {2, 0}, {0, 2}};
    for (size_t i = 0; i < 4; i++)
        shapes_add_point(&set, bow_tie[i]);
    locating_end_region(&set);
    trigon_index *index = prepare_within(&set, 2500);
    const trigon_warnings *warnings = &trigon_index_describe(index)->warnings;
    cr_assert(warnings->count == 2 && warnings->first[0].kind == TRIGON_SELF_INTERSECTION);
    cr_expect(warnings->first[0].region == 2 && point_equal(warnings->first[1].at, (trigon_point){1, 1}));
    trigon_point at = warnings->first[0].at;
    trigon_edge_hits near;
    const trigon_segment across = {{at.x - 1e-12, at.y - 2e-12}, {at.x + 1e-12, at.y + 2e-12}};
    cr_assert_eq(trigon_locate_edges(context, index, &across, 1, SIZE_MAX, &near), TRIGON_OK);
    cr_expect_eq(near.starts[1], 2, "the warning is not at a crossing");
    trigon_edge_hits_free(&near);
    trigon_point *points = locating_points(&source, &set, 60);
    locating_check(context, index, &set, points, 60, &(locating_tally){0});
    free(points);
    trigon_index_release(index);
    shapes_free(&set);
}

Test(locate_warnings, boxes_that_all_meet_cost_linear_work) {
    shapes sets[4] = {locating_comb(5000, 0.75)};
    for (uint32_t i = 0; i < 6000; i++) {
        /* Slanted slivers as polygons, then as holes, and a heap of polygons that all cross. */
        for (size_t k = 1; k < 4; k++) {
            double far = k == 3 ? 6000.0 - i : 9000.0 + i;
            shapes_add_point(&sets[k], (trigon_point){i, 0});
            shapes_add_point(&sets[k], (trigon_point){i + 0.5, 0});
            shapes_add_point(&sets[k], (trigon_point){far + (k == 3 ? random_unit(&source) : 0), 9000});
            shapes_end_ring(&sets[k]);
            if (k != 2 || i == 5999)
                shapes_end_polygon(&sets[k]);
        }
    }
    const size_t expected[] = {0, 0, 1, 1};
    for (size_t k = 0; k < 4; k++) {
        if (k > 0)
            shapes_end_region(&sets[k]);
        trigon_index *index = prepare_within(&sets[k], 1500);
        cr_expect_eq(trigon_index_describe(index)->warnings.count, expected[k], "layer %zu", k);
        trigon_index_release(index);
        shapes_free(&sets[k]);
    }
}

Test(locate_warnings, clean_polygons_are_not_noded) {
    shapes set = {0};
    shapes_add_star(&set, &source, (trigon_point){50, 50}, 400, 40);
    for (uint32_t hole = 0; hole < 900; hole++)
        shapes_add_star(&set, &source, (trigon_point){3.0 * (hole % 30), (hole - hole % 30) / 10.0}, 1, 20);
    shapes_end_polygon(&set);
    shapes_add_star(&set, &source, (trigon_point){0, 0}, 0.2, 20);
    shapes_end_polygon(&set);
    shapes_end_region(&set);
    trigon_index *index = locating_prepare(context, &set);
    const trigon_index_summary *summary = trigon_index_describe(index);
    cr_expect(summary->warnings.count == 0 && summary->triangles == set.point_count + 2 * 900 - 4);
    /* An arrangement alone takes more than this. */
    cr_expect_lt(trigon_budget_peak(context->options.budget), 110 * (size_t)set.point_count);
    trigon_index_release(index);
    shapes_free(&set);
}
