/* What an index costs, and how its calls fail. */
#include "core/locate/index.h"
#include "tests/core/support/locating.h"
#include "tests/core/support/suite.h"

#include <criterion/criterion.h>
#include <stdlib.h>

static const trigon_locate_options DEFAULTS = {0};
static random_source source;

SUITE_WITH_CONTEXT(locate_index);

Test(locate_index, the_summary_describes_the_layer) {
    shapes set = shapes_parse("0 0, 4 0, 4 4, 0 4, 0 0 / 5 -1, 9 3, 9 -1, 5 3 / 0 5, 1 5, 0 7");
    trigon_index *index = locating_prepare(context, &set);
    shapes_free(&set);
    trigon_index_release(trigon_index_retain(index));
    const trigon_index_summary *summary = trigon_index_describe(index);
    cr_expect(summary->regions == 3 && summary->vertices == 12 && summary->triangles == 5);
    cr_expect(point_equal(summary->box.min, (trigon_point){0, -1}));
    cr_expect(point_equal(summary->box.max, (trigon_point){9, 7}));
    cr_expect_eq(summary->bytes, trigon_budget_used(context->options.budget));
    cr_assert_eq(summary->warnings.count, 1);
    trigon_warning warning = summary->warnings.first[0];
    cr_expect(warning.kind == TRIGON_SELF_INTERSECTION && warning.region == 1);
    cr_expect(point_equal(warning.at, (trigon_point){7, 1}));
    trigon_index_release(index);
}

Test(locate_index, an_empty_layer_matches_nothing) {
    shapes set = {0};
    for (int regions = 0; regions < 2; regions++) {
        trigon_index *index = locating_prepare(context, &set);
        cr_expect_gt(trigon_index_describe(index)->box.min.x, trigon_index_describe(index)->box.max.x);
        locating_check(context, index, &set, (trigon_point[]){{0, 0}, {1, -1}}, 2, &(locating_tally){0});
        trigon_index_release(index);
        shapes_end_region(&set);
    }
    shapes_free(&set);
}

Test(locate_index, a_view_of_later_regions_numbers_them_from_zero) {
    shapes set = shapes_parse("0 0, 9 0, 0 9 | 1 1 / 0 0, 2 0, 2 2, 0 2 / 0 0, 5 0, 0 5");
    trigon_regions regions = shapes_view(&set);
    regions.region_starts++;
    regions.region_count--;
    trigon_index *index = NULL;
    cr_assert_eq(trigon_index_create(context, &regions, &index), TRIGON_OK);
    const trigon_point points[] = {{1, 1}, {3, 1}, {6, 1}};
    int32_t found[3];
    cr_assert_eq(trigon_locate_first(context, index, DEFAULTS, points, 3, found, NULL), TRIGON_OK);
    cr_expect(found[0] == 0 && found[1] == 1 && found[2] == -1);
    trigon_index_release(index);
    shapes_free(&set);
}

Test(locate_index, a_bad_vertex_is_named) {
    shapes set = shapes_parse("0 0, 1 0, 0 1 / 0 0, 1 0, 0 1 | 0 0, 1 0, nan 1");
    trigon_regions regions = shapes_view(&set);
    trigon_index *index = NULL;
    cr_assert_eq(trigon_index_create(context, &regions, &index), TRIGON_BAD_COORDINATE);
    const trigon_error *error = trigon_context_error(context);
    cr_expect(!index && error->region == 1 && error->ring == 1 && error->vertex == 2);
    shapes_free(&set);
}

Test(locate_index, a_point_out_of_range_is_named_on_every_path) {
    shapes set = shapes_parse("0 0, 1 0, 0 1");
    trigon_index *index = locating_prepare(context, &set);
    static trigon_point points[1103];
    static int32_t found[1103];
    for (trigon_simd path = TRIGON_SIMD_AUTO; path <= TRIGON_SIMD_AVX512; path++)
        for (uint32_t bad = 1094; bad < 1103; bad++) {
            trigon_locate_options options = {.simd = path};
            trigon_status expected = trigon_simd_available(path) ? TRIGON_BAD_COORDINATE : TRIGON_UNSUPPORTED;
            trigon_matches matches;
            points[bad] = bad % 3 ? (trigon_point){0, -0x1.0000000000001p120} : (trigon_point){INFINITY, 0};
            cr_assert_eq(trigon_locate_first(context, index, options, points, 1103, found, NULL), expected);
            cr_assert(expected == TRIGON_UNSUPPORTED || trigon_context_error(context)->vertex == bad);
            cr_assert_eq(trigon_locate_all(context, index, options, points, 1103, 9999, &matches, NULL),
                         expected);
            cr_assert(!matches.starts && !matches.regions);
            points[bad] = (trigon_point){NAN, NAN};
        }
    trigon_index_release(index);
    shapes_free(&set);
}

Test(locate_index, matches_stop_at_their_limit) {
    shapes set = locating_nest(&source, 10, 8);
    trigon_index *index = locating_prepare(context, &set);
    const trigon_point points[3] = {{0, 0}};
    trigon_matches matches;
    cr_expect_eq(trigon_locate_all(context, index, DEFAULTS, points, 3, 29, &matches, NULL),
                 TRIGON_TOO_LARGE);
    cr_assert_eq(trigon_locate_all(context, index, DEFAULTS, points, 3, 30, &matches, NULL), TRIGON_OK);
    cr_expect_eq(matches.starts[3], 30);
    trigon_matches_free(&matches);
    trigon_index_release(index);
    shapes_free(&set);
}

Test(locate_index, the_work_limit_and_cancelling_stop_both_preparing_and_locating) {
    shapes set = locating_comb(2000, 0.5);
    trigon_regions regions = shapes_view(&set);
    trigon_index *index = locating_prepare(context, &set), *other = NULL;
    trigon_point *points = locating_points(&source, &set, 2000);
    int32_t found[2000];
    for (int cancel = 0; cancel < 2; cancel++) {
        trigon_context_options options = {.work_limit = cancel ? UINT64_MAX : 20000};
        trigon_context *limited = trigon_context_create(&options);
        trigon_status expected = cancel ? TRIGON_CANCELLED : TRIGON_WORK_LIMIT;
        if (cancel)
            trigon_context_cancel(limited);
        cr_expect_eq(trigon_locate_first(limited, index, DEFAULTS, points, 2000, found, NULL), expected);
        cr_expect_eq(trigon_index_create(limited, &regions, &other), expected);
        trigon_context_destroy(limited);
    }
    free(points);
    trigon_index_release(index);
    shapes_free(&set);
}

static shapes fences_and_a_stray(uint32_t fences) {
    shapes set = locating_fences(&source, (trigon_point){0, 0}, fences, 8);
    locating_add_circle(&set, (trigon_point){1e30, 1e30}, 1e29, 5);
    return set;
}

static trigon_status prepare_and_locate(trigon_context *failing, void *data) {
    const shapes *set = data;
    trigon_regions regions = shapes_view(set);
    trigon_index *index = NULL;
    TRY(trigon_index_create(failing, &regions, &index));
    trigon_matches matches = {0};
    trigon_index *prepared = NULL;
    trigon_status status = trigon_index_with_triangles(failing, index, &prepared);
    if (status == TRIGON_OK)
        status = trigon_locate_all(failing, prepared, DEFAULTS, set->points,
                                   set->point_count < 40 ? set->point_count : 40, SIZE_MAX, &matches, NULL);
    trigon_matches_free(&matches);
    trigon_index_release(prepared);
    trigon_index_release(index);
    return status;
}

Test(locate_index, each_failed_allocation_is_handled) {
    shapes sets[5] = {shapes_random(&source, TERRAIN_GRID, 8, 9), locating_nest(&source, 20, 12)};
    /* Enough triangles for the grid to be built in branches, and enough rings for them to be sorted. */
    for (uint32_t i = 0; i < 4200; i++) {
        shapes_add_star(&sets[2], &source, (trigon_point){i < 2100 ? i : 9000 + i, 0}, 0.5, 3);
        if (i >= 10) {
            shapes_end_polygon(&sets[2]);
            shapes_end_region(&sets[2]);
        }
    }
    sets[3] = fences_and_a_stray(300);
    sets[4] = shapes_parse("0 0, 4 0, 4 4, 0 4 | 3 1, 8 1, 8 3 | 9 9, 8 9, 9 8 / 0 0, 2 2, 2 0, 0 2");
    for (size_t i = 0; i < 5; i++) {
        harness_fail_each_allocation(prepare_and_locate, &sets[i]);
        shapes_free(&sets[i]);
    }
}

static bool same_triangles(const triangle_grid *a, const triangle_grid *b) {
    const char *start = (const char *)a->grid.root;
    size_t bytes = triangle_grid_bytes(a) - (size_t)(start - (const char *)a) - 16;
    return triangle_grid_bytes(a) == triangle_grid_bytes(b) && memcmp(start, b->grid.root, bytes) == 0;
}

/* Fills new memory with the byte at `user`, so that any left unwritten differs between two builds. */
static void *resize_dirtily(void *user, void *block, size_t old_size, size_t new_size) {
    if (new_size == 0) {
        free(block);
        return NULL;
    }
    char *resized = realloc(block, new_size);
    if (resized && new_size > old_size)
        memset(resized + old_size, *(char *)user, new_size - old_size);
    return resized;
}

static void expect_one_image(trigon_context *threaded, const trigon_regions *closed) {
    char dirt[2] = {0x11, 0x77};
    trigon_budget *budgets[2];
    void *images[2];
    size_t sizes[2];
    for (size_t i = 0; i < 2; i++) {
        trigon_context_options options = i ? threaded->options : trigon_context_defaults();
        options.budget = budgets[i] =
            trigon_budget_create(SIZE_MAX, &(trigon_allocator){resize_dirtily, dirt + i});
        trigon_context *dirty = trigon_context_create(&options);
        trigon_index_summary summary;
        cr_assert_eq(index_build(dirty, closed, NULL, &summary, &images[i], &sizes[i]), TRIGON_OK);
        trigon_context_destroy(dirty);
    }
    cr_expect(sizes[0] == sizes[1] && memcmp(images[0], images[1], sizes[0]) == 0);
    for (size_t i = 0; i < 2; i++) {
        trigon_memory_free(images[i]);
        trigon_budget_destroy(budgets[i]);
    }
}

Test(locate_index, every_byte_of_an_image_is_written) {
    for (uint32_t round = 0; round < 60; round++) {
        shapes set = shapes_random(&source, round % TERRAIN_COUNT, round % 7, 12);
        trigon_index *index = locating_prepare(context, &set);
        expect_one_image(context, &index_view_of(index).index->regions);
        trigon_index_release(index);
        shapes_free(&set);
    }
}

Test(locate_index, threads_build_the_same_index) {
    shapes set = locating_fences(&source, (trigon_point){0, 0}, 1000, 20);
    /* A dense speck, so that branches start below the root too. */
    shapes_add_star(&set, &source, (trigon_point){9, 9}, 0.01, 6000);
    shapes_add_star(&set, &source, (trigon_point){9, 9}, 0.01, 5);
    shapes_end_polygon(&set);
    shapes_end_region(&set);
    trigon_context *threaded = harness_open(3);
    trigon_index *one = locating_prepare(context, &set), *many = locating_prepare(threaded, &set);
    const flat_index *flat = index_view_of(one).index;
    expect_one_image(threaded, &flat->regions);
    triangle_grid *alone = NULL, *shared = NULL;
    cr_assert_eq(triangle_grid_create(context, flat, SIZE_MAX, &alone), TRIGON_OK);
    cr_assert_eq(triangle_grid_create(threaded, flat, SIZE_MAX, &shared), TRIGON_OK);
    cr_expect(same_triangles(alone, shared));
    triangle_grid_destroy(alone);
    triangle_grid_destroy(shared);
    const trigon_warnings *warnings = &trigon_index_describe(one)->warnings;
    const trigon_warnings *others = &trigon_index_describe(many)->warnings;
    cr_assert(warnings->count > 0 && warnings->count == others->count);
    cr_expect(point_equal(warnings->first[0].at, others->first[0].at));
    trigon_point *points = locating_points(&source, &set, 500);
    locating_check(threaded, many, &set, points, 500, &(locating_tally){0});
    free(points);
    trigon_index_release(one);
    trigon_index_release(many);
    harness_close(threaded);
    shapes_free(&set);
}

Test(locate_index, threads_share_a_large_batch_and_name_its_first_bad_point) {
    enum {
        COUNT = 70001
    };
    shapes set = locating_fences(&source, (trigon_point){0, 0}, 5, 8);
    trigon_context *threaded = harness_open(3);
    trigon_index *index = locating_prepare(threaded, &set);
    trigon_point *points = locating_points(&source, &set, COUNT);
    locating_check(threaded, index, &set, points, COUNT, &(locating_tally){0});
    static int32_t found[COUNT];
    points[40000].x = points[COUNT - 1].x = INFINITY;
    cr_expect_eq(trigon_locate_first(threaded, index, DEFAULTS, points, COUNT, found, NULL),
                 TRIGON_BAD_COORDINATE);
    cr_expect_eq(trigon_context_error(threaded)->vertex, 40000);
    free(points);
    trigon_index_release(index);
    harness_close(threaded);
    shapes_free(&set);
}

/* Frees the set. */
static void expect_bytes_a_vertex(shapes set, size_t most, size_t most_with_triangles) {
    trigon_index *index = locating_prepare(context, &set), *prepared = NULL;
    size_t bytes = trigon_index_describe(index)->bytes, closed = set.point_count + set.ring_count;
    cr_expect_leq(bytes, most * closed, "%zu bytes a vertex", bytes / closed);
    cr_assert_eq(trigon_index_with_triangles(context, index, &prepared), TRIGON_OK);
    bytes = trigon_index_describe(prepared)->bytes;
    cr_expect_leq(bytes, most_with_triangles * closed, "%zu bytes a vertex", bytes / closed);
    trigon_index_release(index);
    trigon_index_release(prepared);
    shapes_free(&set);
}

Test(locate_index, memory_is_proportional_to_the_vertices) {
    shapes circle = {0};
    locating_add_circle(&circle, (trigon_point){0, 0}, 1, 100000);
    expect_bytes_a_vertex(circle, 46, 600);
    expect_bytes_a_vertex(locating_comb(25000, 0), 60, 600);
    expect_bytes_a_vertex(locating_nest(&source, 1000, 4), 60, 600);
    expect_bytes_a_vertex(locating_nest(&source, 1000, 32), 60, 600);
    expect_bytes_a_vertex(locating_fences(&source, (trigon_point){0, 0}, 1000, 12), 60, 300);
}

Test(locate_index, triangles_keep_to_their_limit_and_outlive_their_index) {
    shapes set = locating_nest(&source, 100, 32);
    trigon_index *index = locating_prepare(context, &set);
    triangle_grid *grid = NULL;
    cr_expect_eq(triangle_grid_create(context, index_view_of(index).index, 100000, &grid), TRIGON_TOO_LARGE);
    cr_assert_eq(triangle_grid_create(context, index_view_of(index).index, 300000, &grid), TRIGON_OK);
    cr_expect(triangle_grid_bytes(grid) > 100000 && triangle_grid_bytes(grid) < 301000);
    trigon_index_release(index);
    cr_expect_eq(trigon_budget_used(context->options.budget), triangle_grid_bytes(grid));
    triangle_grid_destroy(grid);
    shapes_free(&set);
}

Test(locate_index, an_index_with_triangles_keeps_the_first_alive) {
    shapes set = shapes_parse("0 0, 4 0, 4 4, 0 4");
    trigon_index *index = locating_prepare(context, &set), *prepared = NULL, *again = NULL;
    cr_assert_eq(trigon_index_with_triangles(context, index, &prepared), TRIGON_OK);
    cr_assert_eq(trigon_index_with_triangles(context, prepared, &again), TRIGON_OK);
    cr_expect(!index_view_of(index).triangles && index_view_of(again).triangles);
    trigon_index_release(index);
    trigon_index_release(prepared);
    cr_expect_eq(trigon_index_describe(again)->bytes, trigon_budget_used(context->options.budget));
    int32_t found[2];
    const trigon_point points[] = {{4, 1}, {5, 1}};
    cr_assert_eq(trigon_locate_first(context, again, DEFAULTS, points, 2, found, NULL), TRIGON_OK);
    cr_expect(found[0] == 0 && found[1] == -1);
    trigon_index_release(again);
    shapes_free(&set);
}

Test(locate_index, a_moved_image_answers_and_a_mask_hides_regions_from_nearest_and_collide) {
    shapes set = shapes_parse("0 0, 2 0, 0 2 / 0 0, 5 0, 0 5 | / 900 900, 999 900, 900 999");
    trigon_index *index = locating_prepare(context, &set);
    const trigon_regions *closed = &index_view_of(index).index->regions;
    trigon_index_summary summary;
    void *image = NULL;
    size_t size = 0;
    cr_assert_eq(index_build(context, closed, NULL, &summary, &image, &size), TRIGON_OK);
    void *moved = malloc(size);
    cr_assert(moved);
    memcpy(moved, image, size);
    trigon_memory_free(memset(image, 0xff, size));
    flat_index flat;
    index_open(closed, moved, &flat);
    cr_expect(index_polygon_box(&flat, 1).max.x == 5 && index_polygon_box(&flat, 2).max.x == -INFINITY);
    const trigon_body disc = {.centre = {0.5, 0.5}, .radius = 0.1};
    for (uint64_t mask = 0; mask < 8; mask++) {
        index_view view = {&flat, .mask = &mask};
        int32_t region = 0;
        double distance = 0;
        trigon_nearest_options options = {.limit = INFINITY};
        cr_assert_eq(index_locate_nearest(context, view, options, &disc.centre, 1, &region, &distance),
                     TRIGON_OK);
        cr_expect_eq(region, mask ? __builtin_ctzll(mask) : -1);
        options.metres = true;
        cr_expect_eq(index_locate_nearest(context, view, options, &disc.centre, 1, &region, &distance),
                     mask & 4 ? TRIGON_UNSUPPORTED : TRIGON_OK);
        trigon_matches matches;
        cr_assert_eq(index_collide_regions(context, view, &disc, 1, SIZE_MAX, &matches), TRIGON_OK);
        uint64_t met = 0;
        for (size_t i = 0; i < matches.starts[1]; i++)
            met |= 1U << matches.regions[i];
        cr_expect_eq(met, mask & 3);
        trigon_matches_free(&matches);
    }
    free(moved);
    trigon_index_release(index);
    shapes_free(&set);
}

/* The mean work for a point near one of the first thousand vertices. Frees the set. */
static double steps_a_point(shapes set, bool triangles) {
    enum {
        COUNT = 10000
    };
    static trigon_point points[COUNT];
    static int32_t found[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        points[i] = set.points[i % 1000];
        points[i].x += random_unit(&source);
        points[i].y += random_unit(&source);
    }
    trigon_index *index = locating_prepare(context, &set), *prepared = NULL;
    cr_assert_eq(trigon_index_with_triangles(context, index, &prepared), TRIGON_OK);
    trigon_context *counting = trigon_context_create(NULL);
    cr_assert_eq(
        trigon_locate_first(counting, triangles ? prepared : index, DEFAULTS, points, COUNT, found, NULL),
        TRIGON_OK);
    double steps = (double)(counting->work + counting->unreported_work);
    trigon_context_destroy(counting);
    trigon_index_release(prepared);
    trigon_index_release(index);
    shapes_free(&set);
    return steps / COUNT;
}

/* Right answers alone would not show that the first two tiers had stopped giving any. A point is one step, a
 * leaf one more, and an exact test about ten. */
Test(locate_index, few_points_need_the_exact_test) {
    const trigon_point corner = {512345.6, 5412345.7};
    for (int triangles = 0; triangles < 2; triangles++)
        cr_expect_lt(steps_a_point(locating_fences(&source, corner, 300, 20), triangles), 2.5);
}

Test(locate_index, a_far_region_does_not_make_each_point_try_every_polygon) {
    for (int triangles = 0; triangles < 2; triangles++)
        cr_expect_lt(steps_a_point(fences_and_a_stray(3000), triangles), 300);
}
