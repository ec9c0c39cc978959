/* Trigon's index behind calls that ctypes can make with plain arrays. */
#include "tests/bench/native/executor.h"
#include "trigon/locate.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct locator {
    trigon_budget *budget;
    trigon_context *context;
    trigon_index *index;
} locator;

void locator_destroy(locator *self) {
    trigon_index_release(self->index);
    trigon_context_destroy(self->context);
    trigon_budget_destroy(self->budget);
    free(self);
}

/* Returns NULL on any failure. */
locator *locator_create(const trigon_regions *regions, size_t threads) {
    locator *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    trigon_context_options options = executor_options(threads);
    options.budget = self->budget = trigon_budget_create(SIZE_MAX / 2, NULL);
    self->context = trigon_context_create(&options);
    if (self->budget && self->context &&
        trigon_index_create(self->context, regions, &self->index) == TRIGON_OK)
        return self;
    locator_destroy(self);
    return NULL;
}

bool locator_add_triangles(locator *self) {
    trigon_index *prepared = NULL;
    if (trigon_index_with_triangles(self->context, self->index, &prepared) != TRIGON_OK)
        return false;
    trigon_index_release(self->index);
    self->index = prepared;
    return true;
}

/* Counted by the allocator, not taken from the index's own summary. */
size_t locator_bytes(const locator *self) {
    return trigon_budget_used(self->budget);
}

size_t locator_peak_bytes(const locator *self) {
    return trigon_budget_peak(self->budget);
}

/* The name of a path, "" if this processor lacks it, or NULL past the last one. */
const char *locator_path_name(size_t number) {
#define PATH_VALUE(name, text) name,
    static const trigon_simd paths[] = {TRIGON_SIMD_PATHS(PATH_VALUE)};
    if (number >= sizeof paths / sizeof *paths)
        return NULL;
    return trigon_simd_available(paths[number]) ? trigon_simd_name(paths[number]) : "";
}

const char *locator_best_path_name(void) {
    return trigon_simd_name(trigon_simd_best());
}

bool locator_first(locator *self, size_t path, size_t exclude_boundary, const trigon_point *points,
                   size_t count, int32_t *regions, bool *on_boundary) {
    trigon_locate_options options = {.exclude_boundary = exclude_boundary, .simd = (trigon_simd)path};
    return trigon_locate_first(self->context, self->index, options, points, count, regions, on_boundary) ==
           TRIGON_OK;
}

/* With no limit. */
bool locator_nearest(locator *self, size_t metres, const trigon_point *points, size_t count, int32_t *regions,
                     double *distances) {
    trigon_nearest_options options = {.limit = INFINITY, .metres = metres};
    return trigon_locate_nearest(self->context, self->index, options, points, count, regions, distances) ==
           TRIGON_OK;
}

/* `starts` holds count + 1 items and `regions` holds `capacity`. */
bool locator_all(locator *self, size_t path, size_t exclude_boundary, const trigon_point *points,
                 size_t count, size_t *starts, uint32_t *regions, size_t capacity, bool *on_boundary) {
    trigon_locate_options options = {.exclude_boundary = exclude_boundary, .simd = (trigon_simd)path};
    trigon_matches matches;
    if (trigon_locate_all(self->context, self->index, options, points, count, capacity, &matches,
                          on_boundary) != TRIGON_OK)
        return false;
    memcpy(starts, matches.starts, (count + 1) * sizeof *starts);
    if (starts[count])
        memcpy(regions, matches.regions, starts[count] * sizeof *regions);
    trigon_matches_free(&matches);
    return true;
}
