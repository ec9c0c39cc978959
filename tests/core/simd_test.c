/* Every kernel against the scalar one, bit for bit: emulated, and for real where this processor can. */
#include "core/locate/block.h"
#include "core/locate/index.h"
#include "tests/core/support/harness.h"
#include "tests/core/support/locating.h"

#include <criterion/criterion.h>
#include <float.h>
#include <stdlib.h>

extern const locate_kernel emulated_avx2, emulated_avx512, emulated_neon;

enum {
    KERNELS = 6
};

/* NULL for one that cannot run here. */
static const locate_kernel *kernel_number(size_t number) {
    const locate_kernel *kernels[KERNELS] = {&emulated_avx2,
                                             &emulated_avx512,
                                             &emulated_neon,
                                             kernel_for(TRIGON_SIMD_AVX2),
                                             kernel_for(TRIGON_SIMD_AVX512),
                                             kernel_for(TRIGON_SIMD_NEON)};
    return kernels[number];
}

static double odd_coordinate(random_source *source, double usual) {
    const double odd[] = {0,
                          NAN,
                          INFINITY,
                          DBL_MAX,
                          DBL_TRUE_MIN,
                          0x1p120,
                          0x1.0000000000001p120,
                          0x1p-120,
                          0x1.fffffffffffffp-121};
    uint32_t choice = random_below(source, 80);
    return choice >= 18 ? usual : choice % 2 ? odd[choice / 2] : -odd[choice / 2];
}

Test(simd, every_kernel_places_points_as_the_scalar_one_does) {
    random_source source = {1};
    for (uint32_t round = 0; round < 4000; round++) {
        terrain ground = round % TERRAIN_COUNT;
        trigon_point corner = random_point(&source, ground), points[11];
        grid_frame frame = frame_fit(box_of_segment(corner, random_point(&source, ground)), 1U << round % 27);
        size_t count = round % 11;
        for (size_t i = 0; i < count; i++) {
            points[i] = random_point(&source, ground);
            points[i].x = odd_coordinate(&source, points[i].x);
            points[i].y = odd_coordinate(&source, points[i].y);
        }
        fixed_point expected[11] = {0};
        bool too_large = kernel_scalar.place(&frame, points, count, expected);
        for (size_t number = 0; number < KERNELS; number++) {
            const locate_kernel *kernel = kernel_number(number);
            fixed_point places[11] = {0};
            if (kernel && (kernel->place(&frame, points, count, places) != too_large ||
                           memcmp(places, expected, sizeof places) != 0))
                cr_assert_fail("kernel %zu differs in round %u", number, round);
        }
    }
}

/* Adds to `sizes` a bit for each size of leaf that was met, and to `doubts` the verdicts in doubt. */
static void compare_verdicts(const point_block *block, uint64_t *sizes, size_t *doubts) {
    size_t count = block->probed.count;
    for (size_t i = 0; i < count; i++) {
        *sizes |= (uint64_t)1 << block->probes[i].leaf->count;
        *doubts += block->verdicts[i].maybe != block->verdicts[i].sure;
    }
    for (size_t number = 0; number < KERNELS; number++) {
        leaf_verdict verdicts[BLOCK_POINTS];
        if (!kernel_number(number))
            continue;
        kernel_number(number)->test(block->probes, count, verdicts);
        cr_assert(memcmp(verdicts, block->verdicts, count * sizeof *verdicts) == 0, "kernel %zu differs",
                  number);
    }
}

/* The first layers are fans, whose hubs make a leaf of each size. */
static shapes layer_for_round(random_source *source, uint32_t round) {
    if (round >= LEAF_MOST_ROWS)
        return round % 2 ? shapes_random(source, round / 2 % TERRAIN_COUNT, 6, 6)
                         : locating_fences(source, (trigon_point){0, 0}, round / 4, 8 + round % 40);
    shapes set = {0};
    for (uint32_t blade = 0; blade <= round; blade++) {
        shapes_add_point(&set, (trigon_point){0, 0});
        shapes_add_point(&set, (trigon_point){cos(blade), sin(blade)});
        shapes_add_point(&set, (trigon_point){cos(blade + 0.1), sin(blade + 0.1)});
        locating_end_region(&set);
    }
    return set;
}

Test(simd, every_kernel_judges_triangles_as_the_scalar_one_does) {
    trigon_context *context = harness_open(1);
    random_source source = {2};
    uint64_t sizes = 0;
    size_t doubts = 0;
    for (uint32_t round = 0; round < 200; round++) {
        shapes set = layer_for_round(&source, round);
        trigon_index *index = locating_prepare(context, &set);
        trigon_point *points = locating_points(&source, &set, BLOCK_POINTS);
        point_block block;
        triangle_grid *triangles = NULL;
        cr_assert_eq(triangle_grid_create(context, index_view_of(index).index, SIZE_MAX, &triangles),
                     TRIGON_OK);
        cr_assert_eq(
            block_locate(context, &triangles->grid, NULL, &kernel_scalar, points, 0, BLOCK_POINTS, &block),
            TRIGON_OK);
        compare_verdicts(&block, &sizes, &doubts);
        triangle_grid_destroy(triangles);
        free(points);
        trigon_index_release(index);
        shapes_free(&set);
    }
    cr_expect_eq(sizes, ((uint64_t)2 << LEAF_MOST_ROWS) - 2, "some size of leaf was never met");
    cr_expect_gt(doubts, 1000);
    harness_close(context);
}

/* Returns how many verdicts were in doubt. */
static size_t compare_crossings(const trigon_point *vertices, const point_block *block,
                                const trigon_point *points) {
    size_t count = block->probed.count, doubts = 0;
    trigon_point flushed[BLOCK_POINTS];
    leaf_verdict expected[BLOCK_POINTS], verdicts[BLOCK_POINTS];
    for (size_t i = 0; i < count; i++)
        flushed[i] = point_flush(points[block->probed.items[i]]);
    kernel_scalar.cross(vertices, block->probes, flushed, count, expected);
    for (size_t i = 0; i < count; i++)
        doubts += expected[i].maybe != expected[i].sure;
    for (size_t number = 0; number < KERNELS; number++) {
        if (!kernel_number(number))
            continue;
        kernel_number(number)->cross(vertices, block->probes, flushed, count, verdicts);
        cr_assert(memcmp(verdicts, expected, count * sizeof *verdicts) == 0, "kernel %zu differs", number);
    }
    return doubts;
}

Test(simd, every_kernel_judges_runs_as_the_scalar_one_does) {
    trigon_context *context = harness_open(1);
    random_source source = {3};
    uint32_t lengths = 0;
    size_t doubts = 0, probes = 0;
    for (uint32_t round = 0; round < 200; round++) {
        shapes set = layer_for_round(&source, round);
        trigon_index *index = locating_prepare(context, &set);
        const flat_index *flat = index_view_of(index).index;
        trigon_point *points = locating_points(&source, &set, BLOCK_POINTS);
        point_block block;
        cr_assert_eq(block_locate(context, &flat->edges, flat->regions.points, &kernel_scalar, points, 0,
                                  BLOCK_POINTS, &block),
                     TRIGON_OK);
        doubts += compare_crossings(flat->regions.points, &block, points);
        probes += block.probed.count;
        for (size_t i = 0; i < block.probed.count; i++)
            lengths |= 1U << leaf_run(block.probes[i].leaf, 0).edges;
        free(points);
        trigon_index_release(index);
        shapes_free(&set);
    }
    cr_expect_eq(lengths, (2U << RUN_EDGES) - 2, "some length of run was never met");
    cr_expect(doubts > 1000 && probes - doubts > 1000);
    harness_close(context);
}

Test(simd, the_best_path_is_the_widest_that_can_run) {
    trigon_simd best = trigon_simd_best();
    cr_expect(best != TRIGON_SIMD_AUTO && trigon_simd_available(best));
    cr_expect_eq(kernel_for(TRIGON_SIMD_AUTO), kernel_for(best));
    for (trigon_simd wider = best + 1; wider <= TRIGON_SIMD_AVX512; wider++)
        cr_expect_not(trigon_simd_available(wider));
    cr_expect_str_eq(trigon_simd_name(TRIGON_SIMD_AVX512), "avx512");
}
