#include "api/catalog/layers/ids.h"

static trigon_status has_name(trigon_context *context, const region_layer *layer, uint32_t handle,
                              text_span name, bool *has) {
    region_place place = layer_place(layer, handle);
    json_word own;
    TRY(id_read_name(context, contents_id(place.contents, place.region), &own));
    *has = text_equal(own.text, name);
    return context_spend(context, 4);
}

trigon_status ids_find(trigon_context *context, const region_layer *layer, text_span name, uint32_t *handle) {
    uint32_t hash = id_hash(name);
    *handle = TRIGON_NONE;
    for (const live_segment *live = layer->segments; live < layer->segments + layer->segment_count; live++) {
        const segment_derived *derived = &live->segment->derived;
        size_t count = contents_count(&live->segment->contents);
        for (size_t at = derived_find_id(derived, count, hash); at < count && derived->ids[at] >> 32 == hash;
             at++) {
            uint32_t region = (uint32_t)derived->ids[at];
            bool has = false;
            if (live_segment_has(live, region))
                TRY(has_name(context, layer, live->first_handle + region, name, &has));
            if (has && *handle != TRIGON_NONE)
                return REFUSE(context, PROBLEM_CONFLICT, NULL,
                              "several regions have the id `%.*s`; upload the layer with ids that differ",
                              TEXT_QUOTED(name));
            *handle = has ? live->first_handle + region : *handle;
        }
    }
    return TRIGON_OK;
}

/* `firsts` has the earliest region so far of each id with this one's hash. */
static trigon_status compare_with_firsts(trigon_context *context, region_layer *layer, uint32_t handle,
                                         index_vector *firsts) {
    region_place place = layer_place(layer, handle);
    json_word name;
    if (firsts->count > 0)
        TRY(id_read_name(context, contents_id(place.contents, place.region), &name));
    for (size_t index = 0; index < firsts->count; index++) {
        bool has = false;
        TRY(has_name(context, layer, firsts->items[index], name.text, &has));
        if (!has)
            continue;
        uint64_t key = layer_key(layer, handle), first = layer_key(layer, firsts->items[index]);
        key_list_add(&layer->duplicate_ids, key > first ? key : first);
        firsts->items[index] = key > first ? firsts->items[index] : handle;
        return TRIGON_OK;
    }
    return VECTOR_PUSH(context, firsts, handle);
}

/* An item is a segment's number above a place in its table. */
static trigon_status queue_id(trigon_context *context, const region_layer *layer, uint64_t item,
                              min_heap *next) {
    const layer_segment *segment = layer->segments[item >> 32].segment;
    if ((uint32_t)item == contents_count(&segment->contents))
        return TRIGON_OK;
    return heap_push(context, next, (heap_entry){(double)(segment->derived.ids[(uint32_t)item] >> 32), item});
}

/* Merges the segments' tables, which brings equal hashes together. */
trigon_status ids_find_duplicates(trigon_context *context, region_layer *layer) {
    SCOPED min_heap next = {0};
    SCOPED index_vector firsts = {0};
    for (uint64_t segment = 0; segment < layer->segment_count; segment++)
        TRY(queue_id(context, layer, segment << 32, &next));
    for (double hash = -1; next.count > 0;) {
        heap_entry entry = heap_pop(&next);
        const live_segment *live = &layer->segments[entry.item >> 32];
        firsts.count = entry.key == hash ? firsts.count : 0;
        hash = entry.key;
        TRY(compare_with_firsts(
            context, layer, live->first_handle + (uint32_t)live->segment->derived.ids[(uint32_t)entry.item],
            &firsts));
        TRY(queue_id(context, layer, entry.item + 1, &next));
        TRY(context_spend(context, 1));
    }
    return TRIGON_OK;
}
