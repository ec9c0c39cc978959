#include "api/catalog/layers/compaction.h"
#include "api/catalog/segments/builder.h"

/* A segment is merged with all smaller ones once they have this share of its size. So a region is copied only
 * a few times for each tier. */
#define MERGE_RATIO 8
#define MOST_SMALL_MERGE (3 * SMALL_SEGMENT_BYTES)

static bool is_small(const live_segment *live) {
    return live->segment->contents.block.size < SMALL_SEGMENT_BYTES;
}

static trigon_status choose(trigon_context *context, bool small, layer_compaction *plan) {
    const region_layer *layer = plan->source;
    SCOPED min_heap by_size = {0};
    uint32_t half_dead = TRIGON_NONE;
    for (uint32_t index = 0; index < layer->segment_count; index++) {
        const live_segment *live = &layer->segments[index];
        if (is_small(live) != small)
            continue;
        if (2 * live->bytes < live->segment->contents.block.size)
            half_dead = index;
        if (!live->is_clustered)
            TRY(heap_push(context, &by_size, (heap_entry){(double)live->bytes, index}));
    }
    size_t due = 0;
    for (double total = 0; by_size.count > 0;) {
        heap_entry next = heap_pop(&by_size);
        if (total + next.key >
            (double)(small ? MOST_SMALL_MERGE : layer->segments->segment->manager->most_bytes))
            break;
        TRY(VECTOR_PUSH(context, &plan->chosen, (uint32_t)next.item));
        due = total > 0 && total * MERGE_RATIO >= next.key ? plan->chosen.count : due;
        total += next.key;
    }
    plan->chosen.count = due;
    return due == 0 && half_dead != TRIGON_NONE ? VECTOR_PUSH(context, &plan->chosen, half_dead) : TRIGON_OK;
}

trigon_status compaction_plan(trigon_context *context, const region_layer *source, layer_compaction *plan) {
    plan->source = source;
    return choose(context, false, plan);
}

static trigon_status build(trigon_context *context, segment_home home, layer_compaction *plan) {
    const region_layer *layer = plan->source;
    SCOPED_BY(builder_free) segment_builder builder = {.wraps = layer->wraps, .keeps_geometry = true};
    SCOPED layer_cursor cursor = {.layer = layer};
    for (size_t index = 0; index < plan->chosen.count; index++)
        TRY(layer_cursor_add(context, &cursor, plan->chosen.items[index]));
    for (uint32_t handle;;) {
        TRY(layer_cursor_next(context, &cursor, &handle));
        if (handle == TRIGON_NONE)
            break;
        region_place place = layer_place(layer, handle);
        TRY(builder_add_copy(context, &builder, place.contents, place.region));
    }
    SCOPED char *block = NULL;
    segment_contents contents;
    TRY(builder_finish(context, &builder, &contents, &block));
    return segment_create(context, layer->segments->segment->manager, &contents, &block, home, &plan->merged);
}

trigon_status compaction_build(trigon_context *context, layer_compaction *plan) {
    return build(context, HOME_FILE, plan);
}

static uint64_t mask_word(const live_segment *live, size_t word) {
    return live->mask ? live->mask->words[word] : UINT64_MAX;
}

/* Takes a chosen segment out of the layer, and clears in `mask` those of its regions that have gone since. */
static trigon_status take_out(trigon_context *context, const layer_compaction *plan, const live_segment *then,
                              region_layer *layer, uint64_t *mask) {
    live_segment *now = layer->segments;
    while (now < layer->segments + layer->segment_count && (now->segment != then->segment || !now->regions))
        now++;
    bool is_there = now < layer->segments + layer->segment_count;
    const segment_contents *contents = &then->segment->contents;
    for (size_t word = 0; word < mask_words(then->segment); word++) {
        uint64_t was = mask_word(then, word), is = is_there ? mask_word(now, word) : 0;
        if (is & ~was)
            return CONTEXT_FAIL(context, TRIGON_CONFLICT, "the layer was uploaded again");
        for (uint64_t gone = was & ~is; gone; gone &= gone - 1) {
            size_t region = word * 64 + (size_t)__builtin_ctzll(gone);
            uint32_t copy = region < contents_count(contents)
                                ? contents_find_key(&plan->merged->contents, contents->keys.items[region])
                                : TRIGON_NONE;
            if (copy != TRIGON_NONE)
                mask[copy / 64] &= ~((uint64_t)1 << copy % 64);
        }
    }
    if (is_there)
        now->regions = 0;
    return TRIGON_OK;
}

trigon_status compaction_apply(trigon_context *context, const layer_compaction *plan,
                               const region_layer *current, region_layer **compacted) {
    SCOPED_LAYER region_layer *next = NULL;
    SCOPED uint64_t *mask = NULL;
    size_t words = mask_words(plan->merged);
    TRY(layer_copy(context, current, 1, &next));
    TRY(ALLOCATE(context, &mask, words));
    memset(mask, 0xFF, words * sizeof *mask);
    for (size_t index = 0; index < plan->chosen.count; index++)
        TRY(take_out(context, plan, &plan->source->segments[plan->chosen.items[index]], next, mask));
    live_segment *live = layer_add_segment(next, plan->merged);
    live->is_clustered = plan->source->segments[*plan->chosen.items].is_clustered;
    uint64_t all = UINT64_MAX;
    for (size_t word = 0; word < words; word++)
        all &= mask[word];
    if (all != UINT64_MAX)
        TRY(layer_mask_segment(context, live, mask));
    layer_count_up(next);
    *compacted = TAKE(next);
    return TRIGON_OK;
}

void compaction_free(layer_compaction *plan) {
    VECTOR_FREE(&plan->chosen);
    segment_release(&plan->merged);
}

region_layer *compaction_merge_small(trigon_context *context, region_layer *layer) {
    SCOPED_BY(compaction_free) layer_compaction plan = {.source = layer};
    region_layer *compacted = NULL;
    if (choose(context, true, &plan) != TRIGON_OK || plan.chosen.count == 0 ||
        build(context, HOME_FILE_OR_MEMORY, &plan) != TRIGON_OK ||
        compaction_apply(context, &plan, layer, &compacted) != TRIGON_OK)
        return layer;
    layer_release(&layer);
    return compacted;
}
