/* Trigon's intersect behind calls that ctypes can make. */
#include "trigon/intersect.h"

#include <stdlib.h>

typedef struct intersector {
    trigon_budget *budget;
    trigon_context *context;
    trigon_index *index;
    trigon_features features;
} intersector;

/* Borrows the features. A benchmark has nothing to recover to. */
intersector *intersector_create(const trigon_regions *regions, const trigon_regions *features,
                                size_t unused) {
    (void)unused;
    intersector *self = calloc(1, sizeof *self);
    if (!self || !(self->budget = trigon_budget_create(SIZE_MAX / 2, NULL)))
        abort();
    self->features.regions = *features;
    self->context = trigon_context_create(&(trigon_context_options){.budget = self->budget});
    trigon_context *unbudgeted = trigon_context_create(NULL);
    if (!self->context || !unbudgeted || trigon_index_create(unbudgeted, regions, &self->index) != TRIGON_OK)
        abort();
    trigon_context_destroy(unbudgeted);
    return self;
}

/* The timed call. Adds to each feature's sum the area of each overlap, times one more than its region. */
void intersector_run(intersector *self, size_t clip, double *sums) {
    trigon_overlaps found;
    if (trigon_intersect(self->context, self->index, &self->features,
                         (trigon_intersect_options){.clip = clip}, &found) != TRIGON_OK)
        abort();
    for (size_t i = 0; i < found.count; i++)
        sums[found.items[i].feature] += found.items[i].area * (found.items[i].region + 1);
    trigon_overlaps_free(&found);
}

size_t intersector_peak_bytes(const intersector *self) {
    return trigon_budget_peak(self->budget);
}

void intersector_destroy(intersector *self) {
    trigon_index_release(self->index);
    trigon_context_destroy(self->context);
    trigon_budget_destroy(self->budget);
    free(self);
}
