#include "api/handlers/aggregate/totals.h"

#include <math.h>

#define LEAST_SLOTS 1024

/* The slot that has the handle, or the empty one where it belongs. Fibonacci hashing, with linear probing. */
static inline uint32_t *find_slot(const layer_totals *totals, int32_t handle) {
    size_t last = totals->slots.count - 1,
           slot = ((uint64_t)handle * 0x9E3779B97F4A7C15U) >> (__builtin_clzll(last));
    while (totals->slots.items[slot] && totals->regions.items[totals->slots.items[slot] - 1].handle != handle)
        slot = (slot + 1) & last;
    return &totals->slots.items[slot];
}

static trigon_status grow(trigon_context *context, layer_totals *totals) {
    size_t count = totals->slots.count ? 2 * totals->slots.count : LEAST_SLOTS;
    TRY(VECTOR_RESIZE(context, &totals->slots, count));
    memset(totals->slots.items, 0, count * sizeof *totals->slots.items);
    for (uint32_t place = 0; place < totals->regions.count; place++)
        *find_slot(totals, totals->regions.items[place].handle) = place + 1;
    return TRIGON_OK;
}

trigon_status totals_add(trigon_context *context, layer_totals *totals, int32_t handle,
                         const double *values) {
    if (handle < 0) {
        totals->unmatched++;
        return TRIGON_OK;
    }
    if (2 * totals->regions.count >= totals->slots.count)
        TRY(grow(context, totals));
    uint32_t *slot = find_slot(totals, handle);
    if (!*slot) {
        TRY(VECTOR_PUSH(context, &totals->regions, (region_total){handle, 0}));
        for (size_t column = 0; column < totals->width; column++)
            TRY(VECTOR_PUSH(context, &totals->sums, (running_sum){0, 0}));
        *slot = (uint32_t)totals->regions.count;
    }
    size_t place = *slot - 1;
    totals->regions.items[place].count++;
    for (size_t column = 0; column < totals->width; column++) {
        running_sum *total = &totals->sums.items[place * totals->width + column];
        double value = isnan(values[column]) ? 0 : values[column], sum = total->sum + value;
        double added = sum - total->sum;
        total->error += (total->sum - (sum - added)) + (value - added);
        total->sum = sum;
    }
    return TRIGON_OK;
}

void totals_free(layer_totals *totals) {
    VECTOR_FREE(&totals->regions);
    VECTOR_FREE(&totals->sums);
    VECTOR_FREE(&totals->slots);
}

trigon_status totals_sort(trigon_context *context, const layer_totals *totals, const region_layer *layer,
                          index_vector *order) {
    SCOPED min_heap by_key = {0};
    for (size_t place = 0; place < totals->regions.count; place++) {
        uint64_t key = layer_key(layer, (uint32_t)totals->regions.items[place].handle);
        TRY(heap_push(context, &by_key, (heap_entry){(double)key, place}));
    }
    order->count = 0;
    while (by_key.count > 0)
        TRY(VECTOR_PUSH(context, order, (uint32_t)heap_pop(&by_key).item));
    return context_spend(context, 8 * order->count);
}
