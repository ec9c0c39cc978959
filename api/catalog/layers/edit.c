#include "api/catalog/layers/edit.h"
#include "api/catalog/layers/compaction.h"
#include "api/catalog/segments/builder.h"

trigon_status layer_prepare_region(trigon_context *context, segment_manager *manager,
                                   const region_layer *layer, const geometry_set *set,
                                   crs_converter *converter, const radius_rule *radii, uint64_t key,
                                   text_span id, segment_home home, layer_segment **created) {
    SCOPED_CONVERTER crs_converter *to_degrees = NULL;
    if (disc_is_given(set, radii) && crs_kind_of(layer->crs) == CRS_PROJECTED)
        TRY(converter_acquire(context, layer->crs, &crs_wgs84, &to_degrees));
    SCOPED_BY(builder_free)
    segment_builder builder = {.wraps = layer->wraps,
                               .keeps_geometry = true,
                               .converter = converter,
                               .radii = radii,
                               .to_degrees = to_degrees};
    SCOPED char *block = NULL;
    segment_contents contents;
    TRY(builder_add(context, &builder, set, key, id));
    TRY(builder_finish(context, &builder, &contents, &block));
    return segment_create(context, manager, &contents, &block, home, created);
}

static void append_gap(shared_words *words, uint64_t first, uint64_t end) {
    key_gap *next = (key_gap *)(words->words + words->count);
    uint64_t total = (words->count ? next[-1].total : 0) + end - first;
    if (words->count > 0 && next[-1].end == first) {
        next[-1] = (key_gap){next[-1].first, end, total};
        return;
    }
    *next = (key_gap){first, end, total};
    words->count += GAP_WORDS;
}

static trigon_status add_gap(trigon_context *context, region_layer *layer, uint64_t key) {
    size_t count = layer->gaps ? layer->gaps->count / GAP_WORDS : 0, index = 0;
    const key_gap *gaps = layer->gaps ? (const key_gap *)layer->gaps->words : NULL;
    shared_words *words = NULL;
    TRY(shared_words_create(context, (count + 1) * GAP_WORDS, &words));
    words->count = 0;
    for (; index < count && gaps[index].first < key; index++)
        append_gap(words, gaps[index].first, gaps[index].end);
    append_gap(words, key, key + 1);
    for (; index < count; index++)
        append_gap(words, gaps[index].first, gaps[index].end);
    shared_release((shared_object *)layer->gaps);
    layer->gaps = words;
    return context_spend(context, count);
}

trigon_status layer_edit(trigon_context *context, const region_layer *layer, uint64_t key,
                         layer_segment *segment, region_layer **edited) {
    uint32_t handle = layer_find_key(layer, key);
    if (handle == TRIGON_NONE && (!segment || key != layer->next_key))
        return CONTEXT_FAIL(context, TRIGON_BAD_ARGUMENT, "an edit is of a region that is not there");
    if ((handle == TRIGON_NONE && layer->region_count >= LIMIT_LAYER_REGIONS) ||
        layer->handle_count >= INT32_MAX)
        return REFUSE(context, PROBLEM_OVER_LIMIT, NULL, "a layer may have at most %d regions",
                      LIMIT_LAYER_REGIONS);
    SCOPED_LAYER region_layer *next = NULL;
    TRY(layer_copy(context, layer, 1, &next));
    next->missing_ids.count = 0;
    if (handle == TRIGON_NONE) {
        next->next_key++;
    } else {
        region_place place = layer_place(layer, handle);
        TRY(layer_set_tombstone(context, &next->segments[place.segment], place.region));
    }
    if (segment)
        layer_add_segment(next, segment);
    else
        TRY(add_gap(context, next, key));
    layer_count_up(next);
    *edited = compaction_merge_small(context, TAKE(next));
    return TRIGON_OK;
}
