#include "core/collide/region_shapes.h"

enum {
    SPARE_CHAINS = 255
};

trigon_status region_shapes_create(trigon_context *context, size_t bodies, region_shapes *table) {
    size_t count = bodies / 4 + SPARE_CHAINS;
    TRY(ALLOCATE_ZEROED(context, &table->chains, count));
    table->count = count;
    return TRIGON_OK;
}

static void free_entry(region_shape **entry) {
    if (!*entry)
        return;
    placed_body_free(&(*entry)->placed);
    trigon_shape_release((*entry)->shape);
    trigon_memory_free(*entry);
}

void region_shapes_free(region_shapes *table) {
    for (size_t i = 0; i < table->count; i++)
        for (region_shape *next = table->chains[i]; next;) {
            region_shape *entry = next;
            next = entry->next;
            free_entry(&entry);
        }
    trigon_memory_free((void *)table->chains);
    *table = (region_shapes){0};
}

static trigon_status cut(trigon_context *context, const trigon_regions *region, region_shape *entry) {
    trigon_shape_maker *maker = NULL;
    TRY(trigon_shape_maker_create(context, &maker));
    trigon_status status = trigon_shape_create(context, maker, region, &(trigon_paths){0}, &entry->shape);
    trigon_shape_maker_destroy(maker);
    if (status == TRIGON_OK)
        return body_place(context, &(trigon_body){.shape = entry->shape}, &entry->placed);
    context->error.region = TRIGON_NONE; /* which would name a body */
    return status;
}

trigon_status region_shapes_find(trigon_context *context, const region_shapes *table, trigon_regions regions,
                                 uint32_t region, uint32_t number, moving_body *body) {
    _Atomic(region_shape *) *chain = &table->chains[number % table->count];
    region_shape *entry = *chain;
    size_t steps = 1;
    for (; entry && entry->number != number; steps++)
        entry = entry->next;
    if (!entry) {
        SCOPED_BY(free_entry) region_shape *made = NULL;
        TRY(ALLOCATE_ZEROED(context, &made, 1));
        regions.region_starts += region;
        regions.region_count = 1;
        TRY(cut(context, &regions, made));
        entry = TAKE(made);
        entry->number = number;
        while (!atomic_compare_exchange_weak(chain, &entry->next, entry))
            continue;
    }
    *body = (moving_body){.given.shape = entry->shape, .placed = &entry->placed};
    return context_spend(context, steps);
}
