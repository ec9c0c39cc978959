#include "core/base/vector.h"

#include <stdlib.h>
#include <string.h>

trigon_status vector_fit(trigon_context *context, void *items, size_t *capacity, size_t wanted, size_t size) {
    void *block;
    memcpy(&block, items, sizeof block);
    block = memory_resize(context, block, wanted, size);
    if (!block)
        return TRIGON_NO_MEMORY;
    memcpy(items, &block, sizeof block);
    *capacity = wanted;
    return TRIGON_OK;
}

trigon_status vector_grow(trigon_context *context, void *items, size_t *capacity, size_t wanted,
                          size_t size) {
    size_t roomy = *capacity + *capacity / 2 + 16;
    return vector_fit(context, items, capacity, wanted > roomy ? wanted : roomy, size);
}

static int compare_indices(const void *one, const void *other) {
    uint32_t a = *(const uint32_t *)one, b = *(const uint32_t *)other;
    return (a > b) - (a < b);
}

void index_vector_sort(index_vector *indices) {
    uint32_t *items = indices->items;
    if (indices->count > 16) {
        qsort(items, indices->count, sizeof *items, compare_indices);
        return;
    }
    for (size_t i = 1; i < indices->count; i++) {
        uint32_t item = items[i];
        size_t place = i;
        for (; place > 0 && items[place - 1] > item; place--)
            items[place] = items[place - 1];
        items[place] = item;
    }
}

void index_vector_make_set(index_vector *indices) {
    index_vector_sort(indices);
    size_t kept = 0;
    for (size_t i = 0; i < indices->count; i++)
        if (i == 0 || indices->items[i] != indices->items[kept - 1])
            indices->items[kept++] = indices->items[i];
    indices->count = kept;
}
