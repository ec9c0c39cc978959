#include "core/arrangement/arrangement.h"
#include "core/exact/coordinates.h"
#include "core/mesh/validate.h"
#include "tests/core/support/harness.h"
#include "tests/core/support/rational.h"
#include "tests/core/support/shapes.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

static double distance_from_line(trigon_point a, trigon_point b, trigon_point point) {
    mpq_t area;
    mpq_init(area);
    rational_cross(area, a, b, a, point);
    double distance = fabs(mpq_get_d(area)) / hypot(b.x - a.x, b.y - a.y);
    mpq_clear(area);
    return distance;
}

/* Every subsegment is a constrained edge within the snap error of its input edge, and no other edge is
 * constrained. */
static void check_subsegments(arrangement *result, const trigon_point *given) {
    triangle_mesh *mesh = &result->mesh;
    for (size_t i = 0; i < result->subsegments.count; i++) {
        mesh_segment subsegment = result->subsegments.items[i], edge = result->edges.items[subsegment.source];
        if (distance_from_line(given[edge.from], given[edge.to], mesh_point(mesh, subsegment.to)) >
            result->snap_error)
            cr_assert_fail("subsegment %zu is beyond the snap error", i);
        if (mesh->triangles.count == 0)
            continue;
        uint32_t found = mesh_find_edge(mesh, subsegment.from, subsegment.to);
        if (found == TRIGON_NONE || !mesh_is_constrained(mesh, found))
            cr_assert_fail("subsegment %zu is not a constrained edge", i);
        mesh_face(mesh, found)->mark |= 2U << (found & 3);
        mesh_face(mesh, mesh_twin(mesh, found))->mark |= 2U << (mesh_twin(mesh, found) & 3);
    }
    for (uint32_t slot = 0; slot < mesh->triangles.count; slot++)
        for (uint32_t i = 0; i < 3; i++)
            if (mesh_is_constrained(mesh, edge_of(slot, i)) && !(mesh->triangles.items[slot].mark & 2U << i))
                cr_assert_fail("an edge is constrained for no subsegment");
}

/* Compares labels at the centroids of the triangles that are wide enough to be sure of, and counts those. */
static size_t check_labels(const arrangement *result, const trigon_regions *regions) {
    size_t checked = 0;
    for (size_t slot = 0; slot < result->mesh.triangles.count;
         slot += 1 + result->mesh.triangles.count / 40) {
        const mesh_triangle *triangle = &result->mesh.triangles.items[slot];
        if (!triangle_is_real(triangle))
            continue;
        trigon_point a = mesh_point(&result->mesh, triangle->corners[0]);
        trigon_point b = mesh_point(&result->mesh, triangle->corners[1]);
        trigon_point c = mesh_point(&result->mesh, triangle->corners[2]);
        trigon_point centre = {(a.x + b.x + c.x) / 3, (a.y + b.y + c.y) / 3};
        double clearance = fmin(distance_from_line(a, b, centre),
                                fmin(distance_from_line(b, c, centre), distance_from_line(c, a, centre)));
        if (clearance <= result->snap_error || rational_orientation(a, b, centre) <= 0 ||
            rational_orientation(b, c, centre) <= 0 || rational_orientation(c, a, centre) <= 0)
            continue;
        uint32_t expected = TRIGON_NONE;
        for (uint32_t region = (uint32_t)regions->region_count; region-- > 0;)
            expected = rational_locate(regions, region, centre) == RATIONAL_INSIDE ? region : expected;
        cr_assert_eq(triangle->label, expected);
        checked++;
    }
    return checked;
}

static void build_and_validate(trigon_context *context, arrangement *result, const arrangement_input *input) {
    trigon_warnings warnings = {0};
    cr_assert_eq(arrangement_build(context, result, input, &warnings), TRIGON_OK, "%s",
                 context->error.detail);
    const char *fault = mesh_validate(&result->mesh, false);
    cr_assert_null(fault, "%s", fault);
    check_subsegments(result, input->points ? input->points : input->regions.points);
}

static void check_random_regions(uint64_t seed, bool snap_at_once) {
    trigon_context *context = harness_open(1);
    arrangement result = {0};
    random_source source = {seed};
    size_t checked = 0;
    for (uint32_t trial = 0; trial < 800; trial++) {
        shapes set =
            shapes_random(&source, (terrain)(trial % TERRAIN_COUNT), 1 + trial % 3 / 2, trial % 7 ? 6 : 14);
        arrangement_input input = {.regions = shapes_view(&set), .snap_at_once = snap_at_once};
        build_and_validate(context, &result, &input);
        checked += check_labels(&result, &input.regions);
        shapes_free(&set);
    }
    cr_assert_gt(checked, 5000);
    arrangement_free(&result);
    harness_close(context);
}

Test(arrangement, dirty_regions_are_labelled_as_a_brute_force_says) {
    check_random_regions(1, false);
}

Test(arrangement, snap_rounding_alone_gives_the_same_labels) {
    check_random_regions(2, true);
}

Test(arrangement, edges_shorter_than_a_pixel_snap_away) {
    trigon_context *context = harness_open(1);
    arrangement result = {0};
    shapes set = shapes_parse("0 0, 1e-20 0, 1e-20 1e-20, 2e-20 1e-20, 3e-20 0, 2 2, 2 0, 0 2");
    build_and_validate(context, &result,
                       &(arrangement_input){.regions = shapes_view(&set), .snap_at_once = true});
    cr_assert_eq(result.subsegments.count, 6);
    shapes_free(&set);
    arrangement_free(&result);
    harness_close(context);
}

Test(arrangement, lines_through_nearly_one_point_are_noded) {
    trigon_context *context = harness_open(1);
    arrangement result = {0};
    random_source source = {3};
    trigon_point points[120];
    uint32_t segments[120];
    for (uint32_t trial = 0; trial < 40; trial++) {
        double offset = trial % 4 < 2 ? 1.1 : 5e6, spread = trial % 2 ? M_PI : 1e-14 * offset;
        for (uint32_t i = 0; i < 120; i += 2) {
            double angle = 0.7 + spread * random_unit(&source), reach = 1 + random_unit(&source);
            points[i] = (trigon_point){offset + cos(angle), offset + sin(angle)};
            points[i + 1] = (trigon_point){offset - reach * cos(angle), offset - reach * sin(angle)};
            segments[i] = i;
            segments[i + 1] = i + 1;
        }
        build_and_validate(
            context, &result,
            &(arrangement_input){
                .points = points, .point_count = 120, .segments = segments, .segment_count = 60});
        cr_assert_gt(result.snap_error, 0);
        for (uint32_t i = 0; i < 120; i++)
            cr_assert(point_equal(mesh_point(&result.mesh, result.vertex_of.items[i]), points[i]));
    }
    arrangement_free(&result);
    harness_close(context);
}

Test(arrangement, a_valid_polygon_gains_no_vertex_and_no_warning) {
    trigon_context *context = harness_open(1);
    arrangement result = {0};
    random_source source = {4};
    for (uint32_t count = 8; count < 9000; count += count / 2) {
        shapes set = {0};
        shapes_add_star(&set, &source, (trigon_point){5e5, 5e6}, 100, count);
        shapes_add_star(&set, &source, (trigon_point){5e5, 5e6}, 20, count);
        shapes_end_polygon(&set);
        shapes_end_region(&set);
        trigon_regions regions = shapes_view(&set);
        trigon_warnings warnings = {0};
        cr_assert_eq(arrangement_build_region(context, &result, &regions, 0, &warnings), TRIGON_OK);
        size_t inside = 0;
        for (size_t slot = 0; slot < result.mesh.triangles.count; slot++)
            inside += triangle_is_inside(&result.mesh.triangles.items[slot]);
        cr_assert_null(mesh_validate(&result.mesh, false));
        cr_assert(inside == 2 * (size_t)count && warnings.count == 0 && result.snap_error == 0);
        shapes_free(&set);
    }
    arrangement_free(&result);
    harness_close(context);
}

Test(arrangement, each_repair_is_named) {
    static const char *const cases[][2] = {
        {"0 0, 4 0, 4 4, 0 4, 0 0; 0 0, 2 1, 1 2", ""},
        {"0 0, 2 0, 2 2, 0 2 | 2 0, 4 0, 4 2, 2 2", ""},
        {"0 0, 2 2, 2 0, 0 2", "self_intersection 1 1;"},
        {"0 0, 1 1, 2 2, 2 0, 1 1, 0 2", "self_intersection 1 1;"},
        {"0 0, 9 3, 0 9; 1 0.3333333333333333, 2 2, 1 2", "self_intersection 1 0.333333;"},
        {"0 0, 4 0, 4 4, 9 9, 4 4, 0 4", "overlapping_edges 9 9;"},
        {"0 0, 4 0, 4 4; 3 1", "short_ring 3 1;"},
        {"0 0, 4 0, 4 4 | 7 7, 7 7", "short_ring 7 7;no_area 7 7;"},
        {"0 0, 1 1, 2 2", "overlapping_edges 1 1;overlapping_edges 2 2;no_area 0 0;"},
        {"0 0, 4 0, 4 4; 7 0, 8 0, 8 1", "hole_outside_shell"},
        {"0 0, 90 0, 0 90; 1 1, 30 1, 1 30; 2 2, 9 2, 2 9", "overlapping_holes"},
        {"0 0, 90 0, 0 90 | 1 1, 30 1, 1 30", "overlapping_parts"},
    };
    trigon_context *context = harness_open(1);
    arrangement result = {0};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        shapes set = shapes_parse(cases[i][0]);
        trigon_regions regions = shapes_view(&set);
        trigon_warnings warnings = {0};
        char told[400] = "", *end = told;
        cr_assert_eq(arrangement_build_region(context, &result, &regions, 0, &warnings), TRIGON_OK);
        for (size_t j = 0; j < warnings.count; j++) {
            end += sprintf(end, "%s", trigon_warning_code(warnings.first[j].kind));
            if (strchr(cases[i][1], ';'))
                end += sprintf(end, " %g %g;", warnings.first[j].at.x, warnings.first[j].at.y);
        }
        cr_expect_str_eq(told, cases[i][1], "%s gave %s", cases[i][0], told);
        shapes_free(&set);
    }
    arrangement_free(&result);
    harness_close(context);
}

static trigon_status build_and_drop(trigon_context *context, void *input) {
    SCOPED_BY(arrangement_free) arrangement result = {0};
    trigon_warnings warnings = {0};
    return arrangement_build(context, &result, input, &warnings);
}

Test(arrangement, limits_and_bad_input_are_refused_with_their_place) {
    trigon_context *context = harness_open(1);
    shapes set = shapes_parse("0 0, 1 0, 0 1 / 0 0, 1 0, 0 1 | 0 0, 1 0, 1e37 1");
    cr_assert_eq(build_and_drop(context, &(arrangement_input){.regions = shapes_view(&set)}),
                 TRIGON_BAD_COORDINATE);
    cr_assert(context->error.region == 1 && context->error.ring == 1 && context->error.vertex == 2);
    shapes_free(&set);
    for (uint32_t i = 0; i < 2301; i++)
        shapes_add_point(&set,
                         (trigon_point){cos(2 * M_PI * 1150 * i / 2301), sin(2 * M_PI * 1150 * i / 2301)});
    shapes_end_ring(&set);
    shapes_end_polygon(&set);
    shapes_end_region(&set);
    arrangement_input star = {.regions = shapes_view(&set)};
    cr_assert_eq(build_and_drop(context, &star), TRIGON_TOO_LARGE);
    context->options.work_limit = 1000;
    cr_assert_eq(build_and_drop(context, &star), TRIGON_WORK_LIMIT);
    context->options.work_limit = UINT64_MAX;
    trigon_context_cancel(context);
    cr_assert_eq(build_and_drop(context, &star), TRIGON_CANCELLED);
    shapes_free(&set);
    harness_close(context);
}

Test(arrangement, each_failed_allocation_is_handled) {
    random_source source = {5};
    for (uint32_t trial = 0; trial < 4; trial++) {
        shapes set = shapes_random(&source, trial < 2 ? TERRAIN_GRID : TERRAIN_ULPS, 2, 8);
        harness_fail_each_allocation(
            build_and_drop, &(arrangement_input){.regions = shapes_view(&set), .snap_at_once = trial % 2});
        shapes_free(&set);
    }
}
