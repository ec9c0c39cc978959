#include "tests/core/support/harness.h"
#include "tests/core/support/meshing.h"
#include "trigon/design.h"

#include <criterion/criterion.h>
#include <string.h>

#define PLATE "0 0, 10 0, 10 6, 0 6; 4 2, 6 2, 6 4, 4 4"

static trigon_context *context;
static const double angles[] = {20, 30, 34};

static void open_context(void) {
    context = harness_open(1);
}

static void close_context(void) {
    harness_close(context);
}

TestSuite(refine, .init = open_context, .fini = close_context);

/* mesh_check holds a complete result to every bound. */
static trigon_triangulation run_to_completion(const sketch *drawn, trigon_mesh_options options) {
    trigon_triangulation result = meshing_run(context, drawn, options);
    if (!result.quality.complete)
        meshing_print(drawn, &options);
    cr_assert(result.quality.complete, "stopped at %zu vertices and %g of %g degrees", result.vertex_count,
              result.quality.min_angle, options.min_angle);
    return result;
}

static size_t count_vertices(const sketch *drawn, trigon_mesh_options options) {
    trigon_triangulation result = run_to_completion(drawn, options);
    size_t count = result.vertex_count;
    trigon_triangulation_free(&result);
    return count;
}

/* A star of radius 10 with a star for a hole. */
static sketch draw_washer(random_source *source, terrain ground) {
    sketch drawn = {0};
    trigon_point centre = random_point(source, ground);
    shapes_add_star(&drawn.set, source, centre, 10, 8 + random_below(source, 30));
    shapes_add_star(&drawn.set, source, centre, 2, 3 + random_below(source, 8));
    shapes_end_polygon(&drawn.set);
    shapes_end_region(&drawn.set);
    return drawn;
}

Test(refine, polygons_with_holes_reach_each_angle_and_keep_their_area) {
    random_source source = {1};
    for (uint32_t trial = 0; trial < 60; trial++) {
        sketch drawn = draw_washer(&source, trial % 2 ? TERRAIN_UTM : TERRAIN_UNIT);
        trigon_triangulation plain = run_to_completion(&drawn, (trigon_mesh_options){0});
        trigon_triangulation fine =
            run_to_completion(&drawn, (trigon_mesh_options){.min_angle = angles[trial % 3]});
        cr_assert_float_eq(mesh_check_area(&fine, 0), mesh_check_area(&plain, 0), 1e-6);
        trigon_triangulation_free(&plain);
        trigon_triangulation_free(&fine);
        shapes_free(&drawn.set);
    }
}

Test(refine, points_and_crossing_segments_reach_each_angle) {
    const terrain grounds[] = {TERRAIN_UNIT, TERRAIN_GRID, TERRAIN_UTM, TERRAIN_HUGE};
    random_source source = {2};
    for (uint32_t trial = 0; trial < 60; trial++) {
        sketch drawn = sketch_random(&source, grounds[trial % 4], 4 + trial / 4, trial % 5);
        count_vertices(&drawn, (trigon_mesh_options){.min_angle = angles[trial % 3]});
    }
}

Test(refine, a_corner_of_one_degree_is_exempt_and_the_rest_complete) {
    random_source source = {3};
    for (uint32_t trial = 0; trial < 24; trial++) {
        trigon_point apex = random_point(&source, trial % 2 ? TERRAIN_UTM : TERRAIN_UNIT);
        double turn = 2 * M_PI * random_unit(&source);
        uint32_t corners = trial % 3 == 2 ? 4 : 1;
        sketch drawn = {0};
        for (uint32_t i = 0; i <= corners; i++) {
            double reach = 5 + 4 * random_unit(&source), angle = turn + i * M_PI / 180;
            sketch_add_segment(&drawn, apex,
                               (trigon_point){apex.x + reach * cos(angle), apex.y + reach * sin(angle)});
        }
        if (trial % 3)
            shapes_add_star(&drawn.set, &source, apex, 40, 8);
        else {
            /* A needle whose other corners are about square. */
            shapes_add_point(&drawn.set, apex);
            for (int i = 0; i < 2; i++)
                shapes_add_point(&drawn.set, (trigon_point){apex.x + 9 * cos(turn + i * M_PI / 180),
                                                            apex.y + 9 * sin(turn + i * M_PI / 180)});
            shapes_end_ring(&drawn.set);
            drawn.point_count = drawn.segment_count = 0;
        }
        shapes_end_polygon(&drawn.set);
        shapes_end_region(&drawn.set);
        trigon_triangulation result = run_to_completion(&drawn, (trigon_mesh_options){.min_angle = 30});
        cr_assert_eq(result.quality.exempt, corners, "trial %u", trial);
        /* The triangles across a corner are about as sharp as it is. */
        cr_assert(result.quality.min_angle > 0.99 && result.quality.min_angle < 1.0001, "trial %u", trial);
        trigon_triangulation_free(&result);
        shapes_free(&drawn.set);
    }
}

Test(refine, dirty_input_gives_a_valid_mesh_and_a_true_report) {
    random_source source = {4};
    size_t outcomes[2] = {0};
    for (uint32_t trial = 0; trial < 240; trial++) {
        terrain ground = (terrain)(trial % TERRAIN_COUNT);
        sketch drawn = sketch_random(&source, ground, random_below(&source, 9), random_below(&source, 5));
        drawn.set = shapes_random(&source, ground, random_below(&source, 3), 5);
        trigon_mesh_options options = {
            .min_angle = angles[trial % 3], .smoothing = trial % 5 / 3, .max_vertices = 600};
        trigon_triangulation result = meshing_run(context, &drawn, options);
        outcomes[result.quality.complete]++;
        trigon_triangulation_free(&result);
        shapes_free(&drawn.set);
    }
    cr_assert(outcomes[false] > 10 && outcomes[true] > 10);
}

Test(refine, input_at_the_scale_of_ulps_ends_without_a_vertex_limit) {
    const terrain grounds[] = {TERRAIN_SPECK, TERRAIN_TINY, TERRAIN_ULPS, TERRAIN_UTM_GRID};
    random_source source = {5};
    size_t short_count = 0;
    for (uint32_t trial = 0; trial < 48; trial++) {
        sketch drawn = sketch_random(&source, grounds[trial % 4], 4 + trial / 6, trial % 5);
        trigon_triangulation result =
            meshing_run(context, &drawn, (trigon_mesh_options){.min_angle = angles[trial % 3]});
        cr_assert_lt(result.vertex_count, 200000, "trial %u added %zu vertices", trial, result.vertex_count);
        short_count += !result.quality.complete;
        trigon_triangulation_free(&result);
    }
    cr_assert_gt(short_count, 0);
}

Test(refine, a_size_finer_than_doubles_stops_short) {
    sketch drawn = {.points = {{0x1p52, 0x1p52}, {0x1p52 + 4, 0x1p52}, {0x1p52, 0x1p52 + 4}},
                    .point_count = 3};
    const trigon_mesh_options cases[] = {{.size = 0.5}, {.max_area = 0.1}, {.boundary_size = 0.5}};
    for (size_t i = 0; i < 3; i++) {
        trigon_triangulation result = meshing_run(context, &drawn, cases[i]);
        cr_assert(!result.quality.complete && result.warnings.first[0].kind == TRIGON_UNREFINABLE);
        trigon_triangulation_free(&result);
    }
}

Test(refine, areas_sizes_and_boundary_sizes_are_met_alone_and_together) {
    random_source source = {6};
    for (uint32_t trial = 0; trial < 64; trial++) {
        sketch drawn = trial < 32 ? draw_washer(&source, trial % 3 ? TERRAIN_UNIT : TERRAIN_UTM)
                                  : sketch_random(&source, TERRAIN_GRID, 10, 3);
        trigon_point near = trial < 32 ? drawn.set.points[0] : drawn.points[0];
        trigon_size_source sources[] = {{near, 0.02, 0.4}, {{near.x - 2, near.y + 1}, 0.1, 1.5}};
        count_vertices(&drawn, (trigon_mesh_options){.max_area = trial & 1 ? 0.4 : 0,
                                                     .size = trial & 2 ? 1.1 : 0,
                                                     .boundary_size = trial & 4 ? 0.3 : 0,
                                                     .sources = sources,
                                                     .source_count = trial & 8 ? 2 : 0,
                                                     .min_angle = trial & 16 ? 28 : 0});
        shapes_free(&drawn.set);
    }
}

Test(refine, no_more_is_added_than_the_bounds_call_for) {
    sketch drawn = {.set = shapes_parse(PLATE)};
    cr_assert_eq(count_vertices(&drawn, (trigon_mesh_options){.min_angle = 5, .max_area = 60, .size = 20}),
                 8);
    /* The area is 56, and there are about half as many vertices as triangles. */
    cr_assert_lt(count_vertices(&drawn, (trigon_mesh_options){.max_area = 0.05}), 2.5 * 56 / 0.05 / 2);
    cr_assert_lt(count_vertices(&drawn, (trigon_mesh_options){.size = 0.25}),
                 3 * 56 / (0.433 * 0.25 * 0.25) / 2);
    trigon_size_source source = {{2, 3}, 1e-6, 0.5};
    cr_assert_lt(count_vertices(&drawn, (trigon_mesh_options){.sources = &source, .source_count = 1}), 3000);
    shapes_free(&drawn.set);
}

Test(refine, max_vertices_stops_it_with_a_warning) {
    sketch drawn = {.set = shapes_parse(PLATE)};
    const trigon_mesh_options cases[] = {
        {.max_area = 0.01}, {.size = 1e-9, .min_angle = 30}, {.boundary_size = 1e-9}};
    for (size_t i = 0; i < 3; i++)
        for (size_t limit = 1; limit < 1000; limit *= 3) {
            trigon_mesh_options options = cases[i];
            options.max_vertices = limit;
            trigon_triangulation result = meshing_run(context, &drawn, options);
            cr_assert_eq(result.vertex_count, limit < 8 ? 8 : limit, "case %zu has %zu of %zu", i,
                         result.vertex_count, limit);
            cr_assert(!result.quality.complete && result.warnings.count == 1 &&
                      result.warnings.first[0].kind == TRIGON_VERTEX_LIMIT);
            trigon_triangulation_free(&result);
        }
    trigon_mesh_options options = {.min_angle = 30, .size = 2};
    options.max_vertices = count_vertices(&drawn, options);
    cr_assert_eq(count_vertices(&drawn, options), options.max_vertices);
    shapes_free(&drawn.set);
}

static bool names_number_near(const char *text, double expected) {
    for (char *rest = NULL; (text = strpbrk(text, "0123456789")); text = rest) {
        double number = strtod(text, &rest);
        if (number > expected / 10 && number < expected * 10)
            return true;
    }
    return false;
}

Test(refine, sizes_that_imply_too_much_are_refused_at_once_with_an_estimate) {
    trigon_context_options limits = trigon_context_defaults();
    limits.work_limit = 1000000;
    sketch drawn = {.set = shapes_parse(PLATE)};
    const trigon_size_source flat = {{2, 3}, 1e-4, 0}, slow = {{2, 3}, 1e-9, 1e-4};
    const struct {
        trigon_mesh_options options;
        double vertices;
    } cases[] = {{{.max_area = 1e-8}, 4e9},
                 {{.size = 1e-4}, 1e10},
                 {{.size = 1e-4, .max_vertices = SIZE_MAX}, 1e10},
                 {{.boundary_size = 1e-8}, 4e9},
                 {{.sources = &flat, .source_count = 1}, 1e10},
                 {{.sources = &slow, .source_count = 1}, 1e10}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        trigon_context *limited = trigon_context_create(&limits);
        meshing_refuse(limited, &drawn, cases[i].options, TRIGON_TOO_LARGE);
        const char *detail = trigon_context_error(limited)->detail;
        cr_assert(names_number_near(detail, cases[i].vertices), "case %zu: %s", i, detail);
        trigon_context_destroy(limited);
    }
    shapes_free(&drawn.set);
}

Test(refine, options_out_of_range_are_refused) {
    static trigon_size_source many[TRIGON_MAX_SIZE_SOURCES + 1];
    for (size_t i = 0; i <= TRIGON_MAX_SIZE_SOURCES; i++)
        many[i] = (trigon_size_source){{1, 1}, 5, 1};
    const trigon_size_source bad[] = {{{1, 1}, 0, 1}, {{1, 1}, 1, -1}, {{1, 1}, NAN, 1}};
    const trigon_mesh_options cases[] = {{.min_angle = TRIGON_MAX_MIN_ANGLE + 0.01},
                                         {.min_angle = -1},
                                         {.min_angle = NAN},
                                         {.max_area = -1},
                                         {.size = NAN},
                                         {.boundary_size = -1},
                                         {.arc_tolerance = -1},
                                         {.smoothing = TRIGON_MAX_SMOOTHING + 1},
                                         {.sources = bad, .source_count = 1},
                                         {.sources = bad + 1, .source_count = 1},
                                         {.sources = bad + 2, .source_count = 1}};
    sketch drawn = {.set = shapes_parse(PLATE)};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        meshing_refuse(context, &drawn, cases[i], TRIGON_BAD_ARGUMENT);
    meshing_refuse(context, &drawn,
                   (trigon_mesh_options){.sources = many, .source_count = TRIGON_MAX_SIZE_SOURCES + 1},
                   TRIGON_TOO_LARGE);
    count_vertices(&drawn, (trigon_mesh_options){.sources = many,
                                                 .source_count = TRIGON_MAX_SIZE_SOURCES,
                                                 .smoothing = TRIGON_MAX_SMOOTHING});
    shapes_free(&drawn.set);
}

/* 20 by 10 with fillets of radius 2, around a hole of radius 1 at the origin. */
static sketch draw_rounded_plate(void) {
    static double bulges[10] = {[8] = -1, [9] = -1};
    for (size_t i = 1; i < 8; i += 2)
        bulges[i] = tan(M_PI / 8);
    return (sketch){.set = shapes_parse("-8 -5, 8 -5, 10 -3, 10 3, 8 5, -8 5, -10 3, -10 -3; 1 0, -1 0"),
                    .bulges = bulges};
}

Test(refine, fillets_and_round_holes_stay_within_tolerance) {
    const double tolerances[] = {0, 0.05, 1e-4};
    const trigon_size_source hole = {{0, 0}, 0.01, 0.15};
    sketch drawn = draw_rounded_plate();
    for (uint32_t trial = 0; trial < 12; trial++) {
        double tolerance = tolerances[trial % 3];
        trigon_triangulation result =
            run_to_completion(&drawn, (trigon_mesh_options){.arc_tolerance = tolerance,
                                                            .min_angle = trial & 1 ? 30 : 0,
                                                            .sources = &hole,
                                                            .source_count = trial / 6});
        double area = mesh_check_area(&result, 0), arc_length = 6 * M_PI;
        cr_assert_float_eq(area, 184 + 3 * M_PI, arc_length * (tolerance > 0 ? tolerance : 0.002), "trial %u",
                           trial);
        trigon_triangulation_free(&result);
    }
    shapes_free(&drawn.set);
}

Test(refine, arcs_of_any_bulge_cut_off_their_own_area) {
    const double amounts[] = {1e-4, 0.1, 1, 3, -0.5, -10};
    for (size_t i = 0; i < 12; i++) {
        double bulges[] = {amounts[i / 2], 0}, sweep = 4 * atan(fabs(bulges[0])), radius = 1 / sin(sweep / 2);
        sketch drawn = {.set = shapes_parse(i % 2 ? "512345 5412345, 512345 5412347" : "0 0, 2 0"),
                        .bulges = bulges};
        trigon_triangulation result = run_to_completion(&drawn, (trigon_mesh_options){.arc_tolerance = 1e-5});
        cr_assert_float_eq(mesh_check_area(&result, 0), radius * radius * (sweep - sin(sweep)) / 2,
                           1e-5 * radius * sweep, "case %zu", i);
        trigon_triangulation_free(&result);
        shapes_free(&drawn.set);
    }
}

Test(refine, an_arc_tolerance_that_implies_too_much_is_refused) {
    sketch drawn = draw_rounded_plate();
    meshing_refuse(context, &drawn, (trigon_mesh_options){.arc_tolerance = 1e-18}, TRIGON_TOO_LARGE);
    shapes_free(&drawn.set);
}

static bool has_moved(const trigon_triangulation *before, const trigon_triangulation *after, size_t vertex) {
    return before->vertices[vertex].x != after->vertices[vertex].x ||
           before->vertices[vertex].y != after->vertices[vertex].y;
}

Test(refine, smoothing_keeps_the_smallest_angle_the_bounds_and_the_boundary) {
    random_source source = {7};
    size_t moved = 0, slid = 0;
    for (uint32_t trial = 0; trial < 36; trial++) {
        sketch drawn =
            trial % 2 ? draw_washer(&source, TERRAIN_UTM) : sketch_random(&source, TERRAIN_GRID, 12, 3);
        trigon_size_source focus = {trial % 2 ? drawn.set.points[0] : drawn.points[0], 0.1, 0.4};
        trigon_mesh_options options = {.min_angle = trial % 3 * 15,
                                       .max_area = trial & 2 ? 0.5 : 0,
                                       .size = 1.5,
                                       .sources = &focus,
                                       .source_count = trial / 18};
        trigon_triangulation before = run_to_completion(&drawn, options);
        options.smoothing = 1 + trial % 5;
        trigon_triangulation after = run_to_completion(&drawn, options);
        cr_assert_geq(after.quality.min_angle, before.quality.min_angle - 1e-9, "trial %u", trial);
        cr_assert(after.vertex_count == before.vertex_count && after.segment_count == before.segment_count);
        cr_assert_arr_eq(after.segments, before.segments, 2 * before.segment_count * sizeof(uint32_t));
        for (size_t i = 0; i < 2 * before.segment_count; i++)
            slid += has_moved(&before, &after, before.segments[i]);
        cr_assert_float_eq(mesh_check_area(&after, TRIGON_NONE), mesh_check_area(&before, TRIGON_NONE), 1e-6);
        for (size_t i = 0; i < before.vertex_count; i++)
            moved += has_moved(&before, &after, i);
        trigon_triangulation_free(&before);
        trigon_triangulation_free(&after);
        shapes_free(&drawn.set);
    }
    cr_assert(moved > 500 && slid > 100);
}

Test(refine, the_report_of_a_3_4_5_triangle_is_as_worked_by_hand) {
    sketch drawn = {.points = {{0, 0}, {4, 0}, {0, 3}}, .point_count = 3};
    trigon_triangulation result = run_to_completion(&drawn, (trigon_mesh_options){0});
    const trigon_quality *quality = &result.quality;
    cr_assert_float_eq(quality->min_angle, 36.8698976458, 1e-9);
    cr_assert_float_eq(quality->max_angle, 90, 1e-9);
    cr_assert_float_eq(quality->max_aspect_ratio, 1.25, 1e-12);
    cr_assert_float_eq(quality->max_skewness, 0.3855017059, 1e-9);
    cr_assert(quality->angle_histogram[3] == 1 && quality->angle_histogram[5] == 1 &&
              quality->angle_histogram[9] == 1);
    trigon_triangulation_free(&result);
}

Test(refine, an_executor_changes_nothing) {
    trigon_context *threaded = harness_open(3);
    sketch drawn = draw_rounded_plate();
    trigon_mesh_options options = {.min_angle = 30, .max_area = 0.03, .smoothing = 2};
    trigon_triangulation alone = run_to_completion(&drawn, options),
                         shared = meshing_run(threaded, &drawn, options);
    cr_assert(meshing_equal(&alone, &shared));
    trigon_triangulation_free(&alone);
    trigon_triangulation_free(&shared);
    shapes_free(&drawn.set);
    harness_close(threaded);
}

static trigon_status refine_with_every_option(trigon_context *failing, void *data) {
    const trigon_size_source source = {{1, 0}, 0.2, 0.5};
    trigon_mesh_options options = {.min_angle = 28,
                                   .max_area = 2,
                                   .size = 3,
                                   .sources = &source,
                                   .source_count = 1,
                                   .boundary_size = 1.5,
                                   .arc_tolerance = 0.05,
                                   .smoothing = 2};
    trigon_mesh_input input = sketch_input(data);
    trigon_triangulation result;
    trigon_status status = trigon_triangulate(failing, &input, &options, &result);
    cr_assert_eq(status == TRIGON_OK, result.vertices != NULL);
    trigon_triangulation_free(&result);
    return status;
}

Test(refine, a_sliver_whose_area_cancels_in_doubles_is_still_too_large) {
    sketch drawn = {.points = {{0, 0}, {0x1p-56, 0}, {1, -1}}, .point_count = 3};
    trigon_triangulation result =
        meshing_run(context, &drawn, (trigon_mesh_options){.max_area = 1e-30, .max_vertices = 50});
    cr_assert_not(result.quality.complete);
    trigon_triangulation_free(&result);
}

Test(refine, smoothing_beside_an_exempt_corner_keeps_the_least_angle) {
    sketch drawn = {.points = {{-0.7, -0.7},
                               {-0.7, -0.19999999999999996},
                               {0.000390625, -0.1},
                               {0.8, 0.10000000000000009}},
                    .segments = {0, 2, 2, 1, 3, 1},
                    .point_count = 4,
                    .segment_count = 3};
    trigon_mesh_options options = {
        .min_angle = 30, .size = 1.56875, .boundary_size = 0.58125, .smoothing = 1};
    trigon_triangulation result = meshing_run(context, &drawn, options);
    cr_assert(result.quality.complete);
    trigon_triangulation_free(&result);
}

Test(refine, each_failed_allocation_is_handled) {
    sketch drawn = draw_rounded_plate();
    sketch_add_segment(&drawn, (trigon_point){3, -2}, (trigon_point){7, 2});
    sketch_add_segment(&drawn, (trigon_point){3, 2}, (trigon_point){7, -2});
    drawn.heights = (const double[]){1, 2, NAN, 4};
    harness_fail_each_allocation(refine_with_every_option, &drawn);
    shapes_free(&drawn.set);
    harness_fail_each_allocation(refine_with_every_option, &drawn);
}

static trigon_status refine_with_a_design(trigon_context *failing, void *data) {
    const trigon_point points[] = {{0, 0}, {4, 0}, {0, 4}};
    trigon_shared_sides shared = {0};
    const trigon_mesh_design design = {
        true, (const double[]){0, 0.8, 0}, points, (const double[]){0.5, 9, 9}, 3, .shared = &shared};
    trigon_mesh_input input = sketch_input(data);
    trigon_triangulation result;
    trigon_status status = trigon_mesh_plan_shaped(
        failing, &input, &(trigon_mesh_options){.min_angle = 20, .arc_tolerance = 0.05},
        &(trigon_mesh_shaping){.design = &design}, &result, NULL);
    cr_assert(status != TRIGON_OK || shared.count == 1);
    trigon_shared_sides_free(&shared);
    trigon_triangulation_free(&result);
    return status;
}

Test(refine, each_failed_allocation_of_a_design_is_handled) {
    const double bulges[10] = {[4] = 1, [5] = 1};
    sketch drawn = {.set = shapes_parse("0 0, 4 0, 4 4, 0 4 / 3 4, 5 4 / 4 0, 6 0, 6 1e-17, 4 2"),
                    .bulges = bulges};
    sketch_add_segment(&drawn, (trigon_point){2, 2}, (trigon_point){4.1, 3.9});
    harness_fail_each_allocation(refine_with_a_design, &drawn);
    shapes_free(&drawn.set);
}
