/* Runs the NEON kernel against the scalar one. A plain program, so that a cross-compiler alone builds it. */
#include "trigon/locate.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    LAYERS = 200,
    REGIONS = 5,
    RING_POINTS = 12,
    QUERIES = 5003
};

typedef struct tally {
    size_t hits, on_boundary, differences;
} tally;

static uint32_t random_below(uint64_t *state, uint32_t limit) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(*state >> 33) % limit;
}

/* One of `steps` x `steps` places in a square of side 16 whose corner is at `offset`. */
static trigon_point random_point(uint64_t *state, double offset, uint32_t steps) {
    double x = random_below(state, steps), y = random_below(state, steps);
    return (trigon_point){offset + x * 16 / steps, offset + y * 16 / steps};
}

/* Rings of random grid points, which cross and overlap freely. */
static trigon_status create_layer(trigon_context *context, uint64_t *state, double offset,
                                  trigon_index **index) {
    trigon_point points[REGIONS * RING_POINTS];
    uint32_t ring_starts[REGIONS + 1], one_each[REGIONS + 1];
    for (uint32_t i = 0; i < REGIONS * RING_POINTS; i++)
        points[i] = random_point(state, offset, 16);
    for (uint32_t i = 0; i <= REGIONS; i++) {
        ring_starts[i] = i * RING_POINTS;
        one_each[i] = i;
    }
    return trigon_index_create(context, &(trigon_regions){points, ring_starts, one_each, one_each, REGIONS},
                               index);
}

/* Points on a grid that often hits edges, one ulp off that grid, and anywhere. */
static void fill_queries(uint64_t *state, double offset, trigon_point *queries) {
    for (size_t i = 0; i < QUERIES; i++) {
        queries[i] = random_point(state, offset, i % 3 == 2 ? 1000003 : 64);
        if (i % 3 == 1)
            queries[i].x = nextafter(queries[i].x, i % 2 ? INFINITY : -INFINITY);
    }
    queries[random_below(state, QUERIES)].y = NAN;
}

static bool compare_paths(trigon_context *context, const trigon_index *index, const trigon_point *queries,
                          bool exclude_boundary, tally *total) {
    static int32_t regions[2][QUERIES];
    static bool on_boundary[2][QUERIES];
    for (size_t side = 0; side < 2; side++) {
        trigon_locate_options options = {exclude_boundary, side ? TRIGON_SIMD_NEON : TRIGON_SIMD_SCALAR};
        if (trigon_locate_first(context, index, options, queries, QUERIES, regions[side],
                                on_boundary[side]) != TRIGON_OK)
            return false;
    }
    for (size_t i = 0; i < QUERIES; i++) {
        total->hits += regions[0][i] >= 0;
        total->on_boundary += on_boundary[0][i];
        total->differences += regions[0][i] != regions[1][i] || on_boundary[0][i] != on_boundary[1][i];
    }
    return true;
}

int main(void) {
    static trigon_point queries[QUERIES];
    trigon_context *context = trigon_context_create(NULL);
    if (!context || trigon_simd_best() != TRIGON_SIMD_NEON) {
        puts("FAILED: this build does not choose NEON");
        return EXIT_FAILURE;
    }
    tally total = {0};
    uint64_t state = 1;
    bool ran = true;
    for (size_t layer = 0; ran && layer < LAYERS; layer++) {
        double offset = layer % 2 ? 5000000.25 : -8;
        trigon_index *index = NULL, *prepared = NULL;
        fill_queries(&state, offset, queries);
        ran = create_layer(context, &state, offset, &index) == TRIGON_OK &&
              compare_paths(context, index, queries, false, &total) &&
              compare_paths(context, index, queries, true, &total) &&
              trigon_index_with_triangles(context, index, &prepared) == TRIGON_OK &&
              compare_paths(context, prepared, queries, false, &total) &&
              compare_paths(context, prepared, queries, true, &total);
        trigon_index_release(prepared);
        trigon_index_release(index);
    }
    if (!ran)
        puts(trigon_context_error(context)->detail);
    trigon_context_destroy(context);
    bool passed = ran && total.hits && total.on_boundary && !total.differences;
    printf("%s: NEON against scalar: %zu hits, %zu on a boundary, %zu differences\n",
           passed ? "passed" : "FAILED", total.hits, total.on_boundary, total.differences);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
