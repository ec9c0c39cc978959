#include "core/base/context.h"
#include "tests/core/support/editing.h"
#include "tests/core/support/harness.h"
#include "tests/core/support/meshing.h"

#include <criterion/criterion.h>
#include <stdlib.h>

/* Define it higher for a longer search. */
#ifndef SEEDS
#define SEEDS 4
#endif

enum {
    STEPS = 60,
    PROBES = 6,
    CHECK_INTERVAL = 8192 /* the steps after which a context looks at its limit */
};

static trigon_context *context;
static editing model;
static const trigon_mesh_options defaults;
static uint32_t seed;
static size_t taken, refused;

static void open_context(void) {
    context = harness_open(1);
}

static void close_context(void) {
    editing_close(&model);
    harness_close(context);
}

TestSuite(edit, .init = open_context, .fini = close_context);

static void expect_sound(const char *fault, const trigon_edit *edit) {
    if (!fault)
        return;
    editing_print(&model, edit);
    cr_assert_fail("seed %u, after %zu edits: %s", seed, taken + refused, fault);
}

/* Replaces the model, and frees the sketch's regions. */
static void open_sketch(sketch *drawn, trigon_mesh_options options) {
    editing_close(&model);
    trigon_mesh_input input = sketch_input(drawn);
    const char *fault = editing_open(&model, context, &input, &options);
    if (fault)
        meshing_print(drawn, &options);
    expect_sound(fault, NULL);
    cr_assert_eq(model.status, TRIGON_OK);
    shapes_free(&drawn->set);
}

static void open_regions(const char *text) {
    open_sketch(&(sketch){.set = shapes_parse(text)}, defaults);
}

static trigon_status apply(trigon_edit edit) {
    expect_sound(editing_apply(&model, context, &edit), &edit);
    taken += model.status == TRIGON_OK;
    refused += model.status != TRIGON_OK;
    return model.status;
}

static trigon_status insert_vertex(double x, double y, double height) {
    return apply((trigon_edit){.insert = &(trigon_placement){{x, y}, height, 0}, .insert_count = 1});
}

static trigon_status move_vertex(uint32_t id, double x, double y) {
    return apply((trigon_edit){.move = &(trigon_placement){{x, y}, NAN, id}, .move_count = 1});
}

static trigon_status remove_vertex(uint32_t id) {
    return apply((trigon_edit){.remove = &id, .remove_count = 1});
}

static void expect_refusal(trigon_status status, trigon_status expected, uint32_t vertex) {
    cr_assert_eq(status, expected, "the status is %d, not %d", status, expected);
    cr_assert_eq(trigon_context_error(context)->vertex, vertex);
}

static size_t triangle_count(void) {
    return trigon_mesh_describe(model.mesh).triangles;
}

/* An edit, now and then an undo or two, and some samples. */
static void take_step(random_source *source, editing_style style) {
    editing_arrays arrays;
    apply(editing_random_edit(&model, source, style, &arrays));
    while (!random_below(source, 6))
        expect_sound(editing_undo(&model), NULL);
    trigon_point probes[PROBES];
    for (size_t i = 0; i < PROBES; i++)
        probes[i] = editing_random_place(&model, source, style);
    expect_sound(editing_sample(&model, probes, PROBES), NULL);
}

/* Gives every other sketch heights. */
static void run_sequence(random_source *source, sketch drawn, trigon_mesh_options options, terrain ground) {
    double heights[SKETCH_ROOM];
    for (size_t i = 0; i < drawn.point_count; i++)
        heights[i] = 100 * random_unit(source);
    drawn.heights = seed % 2 ? heights : NULL;
    open_sketch(&drawn, options);
    for (size_t step = 0; step < STEPS; step++)
        take_step(source, (editing_style){.ground = ground, .removals = 2});
}

static void expect_both_outcomes(void) {
    cr_assert(taken > refused / 4 && refused > 0, "%zu edits taken, %zu refused", taken, refused);
}

Test(edit, points_on_every_terrain) {
    for (seed = 0; seed < SEEDS * TERRAIN_COUNT; seed++) {
        random_source source = {seed};
        terrain ground = seed / SEEDS;
        run_sequence(&source, sketch_random(&source, ground, 3 + random_below(&source, 50), 0), defaults,
                     ground);
    }
    expect_both_outcomes();
}

Test(edit, segments_on_every_terrain) {
    for (seed = 0; seed < SEEDS * TERRAIN_COUNT; seed++) {
        random_source source = {seed};
        terrain ground = seed / SEEDS;
        run_sequence(&source, sketch_random(&source, ground, 20, 1 + random_below(&source, 7)), defaults,
                     ground);
    }
    expect_both_outcomes();
}

Test(edit, segments_that_overlap_and_meet_on_a_grid) {
    for (seed = 0; seed < 4 * SEEDS; seed++) {
        random_source source = {seed};
        sketch drawn = sketch_random(&source, TERRAIN_GRID, 15, 0);
        for (size_t i = 0; i < 7; i++) {
            trigon_point from = random_point(&source, TERRAIN_GRID), to = random_point(&source, TERRAIN_GRID);
            if (i % 3)
                from.y = to.y = 2 + random_below(&source, 2);
            else
                to = (trigon_point){from.x, 3};
            sketch_add_segment(&drawn, from, to);
        }
        run_sequence(&source, drawn, defaults, TERRAIN_GRID);
    }
    expect_both_outcomes();
}

Test(edit, self_intersecting_regions_on_every_terrain) {
    for (seed = 0; seed < SEEDS * TERRAIN_COUNT; seed++) {
        random_source source = {seed};
        terrain ground = seed / SEEDS;
        sketch drawn = sketch_random(&source, ground, 6, seed % 3);
        drawn.set = shapes_random(&source, ground, 1 + random_below(&source, 2), 4);
        run_sequence(&source, drawn, defaults, ground);
    }
    expect_both_outcomes();
}

Test(edit, regions_that_share_borders_on_a_grid) {
    for (seed = 0; seed < 4 * SEEDS; seed++) {
        random_source source = {seed};
        sketch drawn = sketch_random(&source, TERRAIN_GRID, seed % 8, 0);
        drawn.set =
            shapes_parse("0 0 4 0 4 4 0 4; 1 1 3 1 2 3 / 4 0 6 0 6 2 4 2 / 4 2 6 4 4 6 | 0 5 2 5 1 6");
        run_sequence(&source, drawn, defaults, TERRAIN_GRID);
    }
    expect_both_outcomes();
}

/* Two regions side by side, each with a hole. */
static shapes draw_plates(random_source *source) {
    shapes set = {0};
    for (int region = 0; region < 2; region++) {
        trigon_point centre = {0.25 + 0.5 * region, 0.5};
        shapes_add_star(&set, source, centre, 0.24, 9);
        shapes_add_star(&set, source, centre, 0.05, 4);
        shapes_end_polygon(&set);
        shapes_end_region(&set);
    }
    return set;
}

Test(edit, moved_rings_give_the_triangles_of_the_moved_regions) {
    for (seed = 0; seed < 2 * SEEDS; seed++) {
        random_source source = {seed}, same = source;
        shapes rings = draw_plates(&source);
        open_sketch(&(sketch){.set = draw_plates(&same)}, defaults);
        for (size_t step = 0; step < STEPS; step++) {
            take_step(&source, (editing_style){.ground = TERRAIN_UNIT, .removals = 1});
            for (uint32_t id = 0; id < rings.point_count; id++)
                rings.points[id] = model.now.contents.vertices[id];
            trigon_regions regions = shapes_view(&rings);
            expect_sound(editing_compare_regions(&model, &regions), NULL);
        }
        shapes_free(&rings);
    }
    expect_both_outcomes();
}

Test(edit, refined_meshes) {
    static const terrain grounds[] = {TERRAIN_UNIT, TERRAIN_GRID, TERRAIN_UTM, TERRAIN_UNIT};
    for (seed = 0; seed < 4 * SEEDS; seed++) {
        random_source source = {seed};
        uint32_t kind = seed / SEEDS;
        sketch drawn = sketch_random(&source, grounds[kind], 8, seed % 3);
        if (kind == 3)
            drawn.set = draw_plates(&source);
        trigon_mesh_options options = {.min_angle = 25, .smoothing = seed % 4 / 2, .max_vertices = 80};
        run_sequence(&source, drawn, options, grounds[kind]);
    }
    expect_both_outcomes();
}

Test(edit, a_hull_with_points_along_a_slanted_side_is_kept_as_planned) {
    for (seed = 0; seed < 40; seed++) {
        double rise = 1 + seed % 5;
        sketch drawn = {.points = {{0, 0}, {3, rise}, {6, 2 * rise}, {27, 9 * rise}, {2, 50}},
                        .point_count = 5};
        open_sketch(&drawn, (trigon_mesh_options){.boundary_size = 6 + seed / 4.0});
    }
}

Test(edit, edges_an_ulp_apart_across_a_gap_are_divided_without_crossing) {
    sketch drawn = {.set = shapes_parse("0 0, 7 0, 7 3 / 0 1e-16, 7 3.0000000000000004, 0 3")};
    open_sketch(&drawn, (trigon_mesh_options){.boundary_size = 0.7, .min_angle = 20, .size = 0.9});
}

Test(edit, to_and_from_having_no_triangles) {
    size_t flattened = 0, raised = 0;
    for (seed = 0; seed < 8 * SEEDS; seed++) {
        random_source source = {seed};
        sketch drawn = sketch_random(&source, TERRAIN_GRID, seed % 8, seed % 3);
        for (size_t i = 0; i < drawn.point_count; i++)
            drawn.points[i].y = drawn.points[i].x;
        open_sketch(&drawn, defaults);
        for (uint32_t step = 0; step < 2 * STEPS; step++) {
            bool had_triangles = triangle_count();
            take_step(&source, (editing_style){TERRAIN_GRID, seed % 5 > 0, step % 30 < 15 ? 1 : 6});
            flattened += had_triangles && !triangle_count();
            raised += !had_triangles && triangle_count();
        }
    }
    cr_assert(flattened > 20 && raised > 20, "%zu flattened, %zu raised", flattened, raised);
}

Test(edit, a_large_edit_replaces_most_of_a_mesh) {
    enum {
        EACH = SKETCH_ROOM / 3
    };
    random_source source = {1};
    sketch drawn = sketch_random(&source, TERRAIN_UTM, SKETCH_ROOM, 0);
    open_sketch(&drawn, defaults);
    uint32_t removals[EACH];
    trigon_placement moves[EACH], insertions[EACH];
    for (uint32_t i = 0; i < EACH; i++) {
        removals[i] = 3 * i;
        moves[i] = (trigon_placement){drawn.points[3 * ((i + 1) % EACH) + 1], NAN, 3 * i + 1};
        insertions[i] =
            (trigon_placement){i % 2 ? drawn.points[3 * i] : random_point(&source, TERRAIN_UTM), NAN, 0};
    }
    cr_assert_eq(apply((trigon_edit){removals, moves, insertions, EACH, EACH, EACH}), TRIGON_OK);
    expect_sound(editing_undo(&model), NULL);
}

Test(edit, a_duplicate_takes_the_place_of_a_vertex_that_leaves) {
    open_sketch(&(sketch){.points = {{0, 0}, {4, 0}, {0, 4}, {0, 0}, {0, 0}}, .point_count = 5}, defaults);
    cr_assert_eq(remove_vertex(0), TRIGON_OK);
    cr_assert_arr_eq(model.now.shape.triangles, ((uint32_t[]){1, 2, 3}), 3 * sizeof(uint32_t));
    cr_assert_eq(move_vertex(3, 4, 4), TRIGON_OK);
    cr_assert_eq(triangle_count(), 2);
    cr_assert_eq(model.now.shape.duplicate_count, 0);
}

Test(edit, a_refusal_names_the_vertex) {
    sketch drawn = {.points = {{0, 0}, {4, 0}, {2, 1}, {2, 3}, {5, 5}, {6, 1}},
                    .segments = {0, 1, 2, 3},
                    .point_count = 6,
                    .segment_count = 2};
    open_sketch(&drawn, defaults);
    cr_assert_eq(remove_vertex(5), TRIGON_OK);
    expect_refusal(remove_vertex(5), TRIGON_CONFLICT, 5);
    expect_refusal(move_vertex(5, 9, 9), TRIGON_CONFLICT, 5);
    expect_refusal(remove_vertex(6), TRIGON_BAD_ARGUMENT, 6);
    expect_refusal(move_vertex(TRIGON_NONE, 9, 9), TRIGON_BAD_ARGUMENT, TRIGON_NONE);
    expect_refusal(remove_vertex(1), TRIGON_CONFLICT, 1);
    expect_refusal(move_vertex(2, 2, -1), TRIGON_CONFLICT, 2);
    expect_refusal(move_vertex(3, 5, 5), TRIGON_CONFLICT, 3);
    expect_refusal(move_vertex(4, NAN, 0), TRIGON_BAD_COORDINATE, 4);
    expect_refusal(insert_vertex(5, 5, NAN), TRIGON_CONFLICT, 6);
    expect_refusal(insert_vertex(9, 9, 1), TRIGON_BAD_ARGUMENT, 6);
    expect_refusal(insert_vertex(0, 0x1p121, NAN), TRIGON_BAD_COORDINATE, 6);
    cr_assert_eq(move_vertex(2, 2, 0), TRIGON_OK);
    cr_assert_eq(model.now.shape.segment_count, 3);
}

/* Moves the three vertices from `first` on, all at once. */
static trigon_status shift_ring(uint32_t first, double x) {
    trigon_placement moves[3];
    for (uint32_t i = 0; i < 3; i++) {
        trigon_point at = model.now.contents.vertices[first + i];
        moves[i] = (trigon_placement){{at.x + x, at.y}, NAN, first + i};
    }
    return apply((trigon_edit){.move = moves, .move_count = 3});
}

Test(edit, a_region_keeps_its_side_out_and_its_place) {
    open_regions("0 0 4 0 0 4");
    expect_refusal(move_vertex(2, 0, -4), TRIGON_CONFLICT, 2);
    cr_assert_eq(shift_ring(0, 100), TRIGON_OK);

    open_regions("0 0 20 0 0 20; 1 1 2 1 1 2 / 30 5 31 5 30 6");
    cr_assert_eq(shift_ring(3, 8), TRIGON_OK);
    cr_assert_eq(shift_ring(3, 50), TRIGON_CONFLICT);
    cr_assert_eq(shift_ring(6, -25), TRIGON_CONFLICT);
    cr_assert_eq(shift_ring(6, -60), TRIGON_OK);
    cr_assert_eq(shift_ring(0, 100), TRIGON_CONFLICT);
    cr_assert_eq(shift_ring(0, -35), TRIGON_CONFLICT);
}

Test(edit, a_vertex_outside_the_regions_is_in_no_triangle_until_one_reaches_it) {
    open_regions("0 0 4 0 0 4");
    cr_assert_eq(insert_vertex(5, 1, NAN), TRIGON_OK);
    cr_assert_eq(triangle_count(), 1);
    cr_assert_eq(move_vertex(1, 20, 0), TRIGON_OK);
    cr_assert_eq(triangle_count(), 3);
}

Test(edit, an_empty_mesh_takes_heights) {
    open_sketch(&(sketch){0}, defaults);
    cr_assert(!insert_vertex(0, 0, 1) && !insert_vertex(4, 0, 5) && !insert_vertex(0, 4, 9));
    cr_assert_eq(insert_vertex(1, 1, NAN), TRIGON_OK);
    cr_assert_float_eq(model.now.contents.heights[3], 4, 1e-12);
    expect_refusal(insert_vertex(2, 1, INFINITY), TRIGON_BAD_COORDINATE, 4);
}

static trigon_status create_and_destroy(const trigon_mesh_contents *contents) {
    trigon_mesh *mesh = NULL;
    trigon_status status = trigon_mesh_create(context, contents, &mesh);
    trigon_mesh_destroy(mesh);
    return status;
}

Test(edit, contents_that_no_mesh_has_are_refused) {
    trigon_point vertices[] = {{0, 0}, {4, 0}, {4, 4}, {0, 4}};
    uint8_t flags[4] = {0};
    trigon_constraint edges[] = {{0, 2, 0, 0, TRIGON_NONE, TRIGON_NONE},
                                 {0, 3, 1, 0, TRIGON_NONE, TRIGON_NONE}};
    trigon_mesh_contents contents = {vertices, NULL, flags, 4, edges, 2, false};
    cr_assert_eq(create_and_destroy(&contents), TRIGON_OK);
    edges[1].from = 1;
    cr_assert_eq(create_and_destroy(&contents), TRIGON_CONFLICT, "crossing constraints");
    edges[1].from = 4;
    cr_assert_eq(create_and_destroy(&contents), TRIGON_BAD_ARGUMENT);
    edges[1].from = 0;
    flags[3] = TRIGON_VERTEX_REMOVED;
    cr_assert_neq(create_and_destroy(&contents), TRIGON_OK, "a removed end");
    flags[3] = 0;
    flags[1] = TRIGON_VERTEX_DUPLICATE;
    cr_assert_eq(create_and_destroy(&contents), TRIGON_BAD_ARGUMENT, "a duplicate of nothing");
    vertices[1] = vertices[2];
    cr_assert_eq(create_and_destroy(&contents), TRIGON_BAD_ARGUMENT, "a duplicate of a later vertex");
    flags[1] = 0;
    cr_assert_eq(create_and_destroy(&contents), TRIGON_CONFLICT, "two vertices in one place");
    vertices[1].y = 0;
    vertices[1].x = INFINITY;
    cr_assert_eq(create_and_destroy(&contents), TRIGON_BAD_COORDINATE);
    vertices[1].x = 4;
    contents.has_regions = true;
    edges[0].left = 0;
    cr_assert_neq(create_and_destroy(&contents), TRIGON_OK, "a region that is not closed");
}

/* Meshes of points, of segments, of regions and of a line, in turn. */
static editing_style open_each_kind(random_source *source) {
    uint32_t kind = seed % 4;
    editing_style style = {kind == 2 ? TERRAIN_UNIT : TERRAIN_GRID, kind == 3, 2};
    sketch drawn = sketch_random(source, style.ground, kind == 3 ? 2 : 12, kind == 1 ? 4 : 0);
    if (kind == 2)
        drawn.set = draw_plates(source);
    open_sketch(&drawn, defaults);
    return style;
}

static void *resize_or_fail(void *user, void *block, size_t old_size, size_t new_size) {
    long *countdown = user;
    (void)old_size;
    if (new_size == 0) {
        free(block);
        return NULL;
    }
    return (*countdown)-- == 0 ? NULL : realloc(block, new_size);
}

Test(edit, a_failed_allocation_changes_nothing) {
    long countdown = -1, failures = 0;
    trigon_context_options options = trigon_context_defaults();
    options.budget = trigon_budget_create(SIZE_MAX, &(trigon_allocator){resize_or_fail, &countdown});
    trigon_context *failing = trigon_context_create(&options);
    for (seed = 0; seed < 2 * SEEDS; seed++) {
        random_source source = {seed};
        editing_style style = open_each_kind(&source);
        for (size_t step = 0; step < STEPS / 2; step++) {
            editing_arrays arrays;
            trigon_edit edit = editing_random_edit(&model, &source, style, &arrays);
            for (long spared = 0;; spared++, failures++) {
                countdown = spared;
                expect_sound(editing_apply(&model, failing, &edit), &edit);
                if (model.status != TRIGON_NO_MEMORY)
                    break;
                cr_assert_lt(countdown, 0, "no allocation failed");
            }
            countdown = -1;
        }
    }
    cr_assert_gt(failures, SEEDS * STEPS);
    editing_close(&model);
    model = (editing){0};
    harness_close(failing);
}

Test(edit, reaching_the_work_limit_changes_nothing) {
    size_t stops = 0;
    for (seed = 0; seed < 2 * SEEDS; seed++) {
        random_source source = {seed};
        editing_style style = open_each_kind(&source);
        for (size_t step = 0; step < STEPS / 2; step++) {
            editing_arrays arrays;
            trigon_edit edit = editing_random_edit(&model, &source, style, &arrays);
            for (size_t spared = 1; spared < CHECK_INTERVAL; spared += 1 + spared / 4, stops++) {
                trigon_context *limited = trigon_context_create(&(trigon_context_options){.work_limit = 1});
                cr_assert_eq(context_spend(limited, CHECK_INTERVAL - spared), TRIGON_OK);
                expect_sound(editing_apply(&model, limited, &edit), &edit);
                trigon_context_destroy(limited);
                if (model.status != TRIGON_WORK_LIMIT)
                    break;
            }
        }
    }
    cr_assert_gt(stops, SEEDS * STEPS);
}

static trigon_status use_every_call(trigon_context *failing, void *data) {
    trigon_mesh_input input = sketch_input(data);
    trigon_triangulation planned = {0}, copy = {0};
    trigon_mesh_contents contents = {0}, copied = {0};
    trigon_mesh *mesh = NULL;
    trigon_delta delta = {0};
    trigon_edit edit = {.insert = &(trigon_placement){{0.3, 0.55}, NAN, 0}, .insert_count = 1};
    trigon_sample samples[SKETCH_ROOM];
    trigon_status status = trigon_mesh_plan(failing, &input, &defaults, &planned, &contents);
    status = status ? status : trigon_mesh_create(failing, &contents, &mesh);
    status = status ? status : trigon_mesh_edit(failing, mesh, &edit, &delta);
    status = status ? status : trigon_mesh_sample(failing, mesh, input.points, SKETCH_ROOM, samples);
    status = status ? status : trigon_mesh_get_contents(failing, mesh, &copied);
    status = status ? status : trigon_mesh_get_triangulation(failing, mesh, &copy);
    trigon_triangulation_free(&planned);
    trigon_triangulation_free(&copy);
    trigon_mesh_contents_free(&contents);
    trigon_mesh_contents_free(&copied);
    trigon_delta_free(&delta);
    trigon_mesh_destroy(mesh);
    return status;
}

Test(edit, every_call_survives_each_failed_allocation) {
    random_source source = {1};
    sketch drawn = sketch_random(&source, TERRAIN_UNIT, 10, 2);
    drawn.heights = (double[10]){1, 2, 3};
    harness_fail_each_allocation(use_every_call, &drawn);
    drawn.set = draw_plates(&source);
    harness_fail_each_allocation(use_every_call, &drawn);
    shapes_free(&drawn.set);
}
