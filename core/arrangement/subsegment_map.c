#include "core/arrangement/subsegment_map.h"

#include <string.h>

static uint64_t key_of(uint32_t a, uint32_t b) {
    return a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
}

static uint32_t *find_slot(const subsegment_map *map, uint32_t a, uint32_t b) {
    uint64_t key = key_of(a, b), mask = ((uint64_t)1 << map->bits) - 1;
    for (uint64_t slot = key * 0x9E3779B97F4A7C15U >> (64 - map->bits);; slot = (slot + 1) & mask) {
        uint32_t subsegment = map->slots[slot];
        if (subsegment == TRIGON_NONE ||
            key_of(map->subsegments[subsegment].from, map->subsegments[subsegment].to) == key)
            return &map->slots[slot];
    }
}

trigon_status subsegment_map_build(trigon_context *context, const mesh_segment_vector *subsegments,
                                   subsegment_map *map) {
    *map = (subsegment_map){.subsegments = subsegments->items, .bits = 1};
    while ((size_t)1 << map->bits < 2 * subsegments->count)
        map->bits++;
    TRY(ALLOCATE(context, &map->slots, (size_t)1 << map->bits));
    TRY(ALLOCATE(context, &map->next, subsegments->count));
    memset(map->slots, 0xFF, sizeof *map->slots << map->bits);
    for (uint32_t subsegment = (uint32_t)subsegments->count; subsegment-- > 0;) {
        uint32_t *slot =
            find_slot(map, subsegments->items[subsegment].from, subsegments->items[subsegment].to);
        map->next[subsegment] = *slot;
        *slot = subsegment;
    }
    return context_spend(context, subsegments->count);
}

void subsegment_map_free(subsegment_map *map) {
    trigon_memory_free(map->slots);
    trigon_memory_free(map->next);
    *map = (subsegment_map){0};
}

uint32_t subsegment_map_find(const subsegment_map *map, uint32_t a, uint32_t b) {
    return *find_slot(map, a, b);
}
