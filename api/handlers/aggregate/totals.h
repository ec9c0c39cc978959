/* The count and the sums of each region that has points. */
#ifndef TRIGON_API_AGGREGATE_TOTALS_H
#define TRIGON_API_AGGREGATE_TOTALS_H

#include "api/catalog/layers/layer.h"

/* Neumaier's compensated sum. */
typedef struct running_sum {
    double sum, error;
} running_sum;

typedef struct region_total {
    int32_t handle;
    uint64_t count;
} region_total;

/* For one layer. Starts as zeros but for `width`. Its memory follows the regions met, not the points. */
typedef struct layer_totals {
    size_t width; /* sums for each region */
    uint64_t unmatched;
    VECTOR(region_total) regions;
    VECTOR(running_sum) sums; /* region by region */
    index_vector slots;       /* a hash table of places in `regions`, plus one */
} layer_totals;

/* Adds a point with `width` values, of which NaN adds nothing. Handle -1 is no region. */
trigon_status totals_add(trigon_context *context, layer_totals *totals, int32_t handle, const double *values);
void totals_free(layer_totals *totals);

/* Lists the places in `regions` in the layer's order. */
trigon_status totals_sort(trigon_context *context, const layer_totals *totals, const region_layer *layer,
                          index_vector *order);

static inline double totals_sum(const layer_totals *totals, size_t place, size_t column) {
    running_sum sum = totals->sums.items[place * totals->width + column];
    return sum.sum + sum.error;
}

#endif
