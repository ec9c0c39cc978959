/* A binary min-heap: a priority queue that yields the least key first. */
#ifndef TRIGON_BASE_HEAP_H
#define TRIGON_BASE_HEAP_H

#include "core/base/assert.h"
#include "core/base/vector.h"

typedef struct heap_entry {
    double key;
    uint64_t item;
} heap_entry;

typedef VECTOR(heap_entry) min_heap;

static inline trigon_status heap_push(trigon_context *context, min_heap *heap, heap_entry entry) {
    TRY(VECTOR_RESERVE(context, heap, heap->count + 1));
    size_t at = heap->count++;
    for (; at > 0 && entry.key < heap->items[(at - 1) / 2].key; at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = entry;
    return TRIGON_OK;
}

/* The heap is not empty. */
static inline heap_entry heap_pop(min_heap *heap) {
    ASSERT(heap->count > 0);
    heap_entry *items = heap->items, least = items[0], last = items[--heap->count];
    size_t at = 0;
    for (size_t child = 1; child < heap->count; child = 2 * at + 1) {
        child += items[child + 1].key < items[child].key;
        if (!(items[child].key < last.key))
            break;
        items[at] = items[child];
        at = child;
    }
    items[at] = last;
    return least;
}

#endif
