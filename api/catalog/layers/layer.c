#include "api/catalog/layers/layer.h"
#include "api/base/lane.h"
#include "api/catalog/segments/feature.h"
#include "core/space/box.h"

#include <sys/param.h>

static void destroy_words(shared_object *object) {
    trigon_memory_free(object);
}

trigon_status shared_words_create(trigon_context *context, size_t count, shared_words **created) {
    shared_words *words = memory_resize(context, NULL, 1, sizeof *words + count * sizeof *words->words);
    if (!words)
        return TRIGON_NO_MEMORY;
    words->shared = (shared_object){1, memory_size(words), destroy_words};
    words->count = count;
    *created = words;
    return TRIGON_OK;
}

void key_list_add(key_list *list, uint64_t key) {
    size_t place = warnings_listed(list->count++);
    for (; place > 0 && list->first[place - 1] > key; place--)
        if (place < TRIGON_MAX_WARNINGS)
            list->first[place] = list->first[place - 1];
    if (place < TRIGON_MAX_WARNINGS)
        list->first[place] = key;
}

static void release_segment(live_segment *live) {
    segment_release(&live->segment);
    shared_release((shared_object *)live->mask);
}

static void destroy_layer(shared_object *object) {
    region_layer *layer = (region_layer *)object;
    for (size_t index = 0; index < layer->segment_count; index++)
        release_segment(&layer->segments[index]);
    shared_release((shared_object *)layer->gaps);
    crs_release(&layer->crs);
    layer_release(&layer->whole);
    trigon_memory_free(layer);
}

trigon_status layer_create(trigon_context *context, size_t spare, region_layer **created) {
    region_layer *layer = memory_zeroed(context, 1, sizeof *layer + spare * sizeof *layer->segments);
    if (!layer)
        return TRIGON_NO_MEMORY;
    layer->item.shared = (shared_object){1, 0, destroy_layer};
    layer->segments = (live_segment *)(layer + 1);
    *created = layer;
    return TRIGON_OK;
}

trigon_status layer_copy(trigon_context *context, const region_layer *layer, size_t spare,
                         region_layer **copied) {
    TRY(layer_create(context, layer->segment_count + spare, copied));
    region_layer *copy = *copied;
    for (; copy->segment_count < layer->segment_count; copy->segment_count++) {
        live_segment live = copy->segments[copy->segment_count] = layer->segments[copy->segment_count];
        segment_retain(live.segment);
        if (live.mask)
            shared_retain(&live.mask->shared);
    }
    memcpy(copy->item.name, layer->item.name, sizeof copy->item.name);
    memcpy(copy->item.version, layer->item.version, sizeof copy->item.version);
    copy->item.stored = layer->item.stored;
    copy->item.is_stale = atomic_load(&layer->item.is_stale);
    copy->item.has_failed = layer->item.has_failed;
    copy->item.failure = layer->item.failure;
    copy->gaps = layer->gaps ? (shared_words *)shared_retain(&layer->gaps->shared) : NULL;
    copy->next_key = layer->next_key;
    copy->wraps = layer->wraps;
    copy->crs = crs_retain(layer->crs);
    copy->missing_ids = layer->missing_ids;
    copy->duplicate_ids = layer->duplicate_ids;
    copy->was_edited_here = layer->was_edited_here;
    copy->has_old_format = layer->has_old_format;
    copy->upkeep_pause = atomic_load(&layer->upkeep_pause);
    copy->upkeep_resumes = atomic_load(&layer->upkeep_resumes);
    return context_spend(context, layer->segment_count);
}

live_segment *layer_add_segment(region_layer *layer, layer_segment *segment) {
    const segment_totals *totals = &segment->derived.totals;
    layer->segments[layer->segment_count] = (live_segment){segment_retain(segment),
                                                           .regions = contents_count(&segment->contents),
                                                           .bytes = segment->contents.block.size,
                                                           .vertices = totals->vertices,
                                                           .warnings = totals->warnings,
                                                           .box = totals->box};
    return &layer->segments[layer->segment_count++];
}

trigon_status layer_own_mask(trigon_context *context, live_segment *live) {
    size_t count = mask_words(live->segment);
    shared_words *own = NULL;
    TRY(shared_words_create(context, count, &own));
    if (live->mask)
        memcpy(own->words, live->mask->words, count * sizeof *own->words);
    else
        memset(own->words, 0xFF, count * sizeof *own->words);
    shared_release((shared_object *)live->mask);
    live->mask = own;
    return TRIGON_OK;
}

/* Returns whether the region reached the side of the segment's box. */
static bool hide(live_segment *live, uint32_t region) {
    const layer_segment *segment = live->segment;
    live->mask->words[region / 64] &= ~((uint64_t)1 << region % 64);
    live->regions--;
    live->bytes -= MIN(live->bytes, feature_size(&segment->contents, region));
    live->vertices -= segment->contents.given_vertices.items[region];
    live->warnings -= derived_count_warnings(&segment->derived, region);
    trigon_box box = derived_region_box(&segment->contents, &segment->index, region), all = live->box;
    return box.min.x == all.min.x || box.min.y == all.min.y || box.max.x == all.max.x ||
           box.max.y == all.max.y;
}

static bool has_tombstone(const live_segment *live, size_t first, size_t end) {
    uint64_t all = UINT64_MAX;
    for (size_t word = first / 64; word * 64 < end; word++)
        all &= live->mask->words[word];
    return all != UINT64_MAX;
}

/* Takes the boxes of whole groups first. It then looks into only those other groups that may still add to
 * that. */
static trigon_status measure_box(trigon_context *context, live_segment *live) {
    const layer_segment *segment = live->segment;
    size_t count = contents_count(&segment->contents), steps = 0;
    trigon_box box = BOX_EMPTY;
    for (size_t first = 0; first < count; first += GROUP_REGIONS)
        if (!has_tombstone(live, first, MIN(first + GROUP_REGIONS, count)))
            box = box_union(box, segment->derived.group_boxes[first / GROUP_REGIONS]);
    for (size_t first = 0; first < count; first += GROUP_REGIONS, steps++) {
        trigon_box group = segment->derived.group_boxes[first / GROUP_REGIONS];
        if (box_holds(box, group.min) && box_holds(box, group.max))
            continue;
        for (size_t word = first / 64; word * 64 < MIN(first + GROUP_REGIONS, count); word++)
            for (uint64_t bits = live->mask->words[word]; bits; bits &= bits - 1, steps++) {
                size_t region = word * 64 + (size_t)__builtin_ctzll(bits);
                if (region < count)
                    box = box_union(
                        box, derived_region_box(&segment->contents, &segment->index, (uint32_t)region));
            }
    }
    live->box = box;
    return context_spend(context, steps);
}

trigon_status layer_set_tombstones(trigon_context *context, region_layer *layer,
                                   const index_vector *handles) {
    for (size_t index = 0; index < handles->count;) {
        live_segment *live = &layer->segments[layer_place(layer, handles->items[index]).segment];
        size_t end = live->first_handle + contents_count(&live->segment->contents);
        bool shrinks = false;
        TRY(layer_own_mask(context, live));
        for (; index < handles->count && handles->items[index] < end; index++)
            shrinks |= hide(live, handles->items[index] - live->first_handle);
        if (shrinks)
            TRY(measure_box(context, live));
    }
    return TRIGON_OK;
}

trigon_status layer_mask_segment(trigon_context *context, live_segment *live, const uint64_t *mask) {
    TRY(layer_own_mask(context, live));
    bool shrinks = false;
    size_t count = contents_count(&live->segment->contents);
    for (size_t word = 0; word < live->mask->count; word++)
        for (uint64_t gone = live->mask->words[word] & ~mask[word]; gone; gone &= gone - 1) {
            size_t region = word * 64 + (size_t)__builtin_ctzll(gone);
            shrinks |= region < count && hide(live, (uint32_t)region);
        }
    return shrinks ? measure_box(context, live) : TRIGON_OK;
}

void layer_count_up(region_layer *layer) {
    size_t kept = 0, bytes = memory_size(layer) + memory_size(layer->gaps);
    layer->region_count = layer->handle_count = layer->longest_label = 0;
    layer->box = BOX_EMPTY;
    for (size_t index = 0; index < layer->segment_count; index++) {
        live_segment live = layer->segments[index];
        if (live.regions == 0) {
            release_segment(&live);
            continue;
        }
        const segment_contents *contents = &live.segment->contents;
        live.first_handle = (uint32_t)layer->handle_count;
        layer->segments[kept++] = live;
        layer->region_count += live.regions;
        layer->handle_count += contents_count(contents);
        layer->box = box_union(layer->box, live.box);
        bytes += live.segment->shared.bytes + memory_size(live.mask);
        if (contents->longest_label > layer->longest_label)
            layer->longest_label = contents->longest_label;
    }
    layer->segment_count = kept;
    layer->item.shared.bytes = bytes;
}

uint32_t layer_position_of_key(const region_layer *layer, uint64_t key) {
    if (!layer->gaps)
        return (uint32_t)key;
    const key_gap *gap = (const key_gap *)layer->gaps->words;
    for (size_t count = layer->gaps->count / GAP_WORDS; count > 1; count -= count / 2)
        gap += gap[count / 2].end <= key ? count / 2 : 0;
    return (uint32_t)(key - (gap->end <= key ? gap->total : 0));
}

uint32_t layer_find_key(const region_layer *layer, uint64_t key) {
    for (const live_segment *live = layer->segments; live < layer->segments + layer->segment_count; live++) {
        uint32_t region = contents_find_key(&live->segment->contents, key);
        if (region != TRIGON_NONE && live_segment_has(live, region))
            return live->first_handle + region;
    }
    return TRIGON_NONE;
}

bool layer_is_resident(const region_layer *layer) {
    for (size_t index = 0; index < layer->segment_count; index++)
        if (!atomic_load_explicit(&layer->segments[index].segment->resident, memory_order_relaxed))
            return false;
    return true;
}

trigon_status layer_begin_read(trigon_context *context, const region_layer *layer) {
    if (!layer_is_resident(layer))
        TRY(lane_allow_wait(context));
    return context_spend(context, layer->longest_label / LABEL_BYTES_PER_STEP);
}

/* Queues the segment's first region from this one on, if it has any. Keys are exact as doubles. */
static trigon_status queue_from(trigon_context *context, layer_cursor *cursor, size_t segment,
                                size_t region) {
    const live_segment *live = &cursor->layer->segments[segment];
    const segment_contents *contents = &live->segment->contents;
    while (region < contents_count(contents) && !live_segment_has(live, region))
        region++;
    if (region == contents_count(contents))
        return TRIGON_OK;
    return heap_push(context, &cursor->next,
                     (heap_entry){(double)contents->keys.items[region], live->first_handle + region});
}

trigon_status layer_cursor_add(trigon_context *context, layer_cursor *cursor, size_t segment) {
    return queue_from(context, cursor, segment, 0);
}

trigon_status layer_cursor_add_from(trigon_context *context, layer_cursor *cursor, uint64_t first_key) {
    for (size_t segment = 0; segment < cursor->layer->segment_count; segment++) {
        const segment_contents *contents = &cursor->layer->segments[segment].segment->contents;
        size_t low = 0;
        for (size_t high = first_key ? contents_count(contents) : 0; low < high;) {
            size_t middle = (low + high) / 2;
            if (contents->keys.items[middle] < first_key)
                low = middle + 1;
            else
                high = middle;
        }
        TRY(queue_from(context, cursor, segment, low));
    }
    return TRIGON_OK;
}

trigon_status layer_cursor_add_all(trigon_context *context, layer_cursor *cursor) {
    return layer_cursor_add_from(context, cursor, 0);
}

trigon_status layer_cursor_next(trigon_context *context, layer_cursor *cursor, uint32_t *handle) {
    *handle = cursor->next.count ? (uint32_t)heap_pop(&cursor->next).item : TRIGON_NONE;
    if (*handle == TRIGON_NONE)
        return TRIGON_OK;
    region_place place = layer_place(cursor->layer, *handle);
    return queue_from(context, cursor, place.segment, (size_t)place.region + 1);
}
