#include "api/catalog/layers/edit.h"
#include "api/catalog/layers/compaction.h"

void layer_edit_free(layer_edit *edit) {
    for (size_t index = 0; index < edit->segments.count; index++)
        segment_release(&edit->segments.items[index]);
    VECTOR_FREE(&edit->segments);
    VECTOR_FREE(&edit->deleted);
}

trigon_status layer_edit_add_segment(trigon_context *context, segment_manager *manager,
                                     segment_builder *builder, segment_home home, layer_edit *edit) {
    if (builder->keys.count == 0)
        return TRIGON_OK;
    SCOPED char *block = NULL;
    segment_contents contents;
    TRY(builder_finish(context, builder, &contents, &block));
    TRY(VECTOR_PUSH(context, &edit->segments, NULL));
    return segment_create(context, manager, &contents, &block, home,
                          &edit->segments.items[edit->segments.count - 1]);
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

static trigon_status add_gaps(trigon_context *context, region_layer *layer, const layer_edit *edit) {
    size_t count = layer->gaps ? layer->gaps->count / GAP_WORDS : 0, index = 0;
    const key_gap *gaps = layer->gaps ? (const key_gap *)layer->gaps->words : NULL;
    shared_words *words = NULL;
    TRY(shared_words_create(context, (count + edit->deleted.count) * GAP_WORDS, &words));
    words->count = 0;
    for (size_t deleted = 0; deleted < edit->deleted.count; deleted++) {
        uint64_t key = edit->deleted.items[deleted];
        for (; index < count && gaps[index].first < key; index++)
            append_gap(words, gaps[index].first, gaps[index].end);
        append_gap(words, key, key + 1);
    }
    for (; index < count; index++)
        append_gap(words, gaps[index].first, gaps[index].end);
    shared_release((shared_object *)layer->gaps);
    layer->gaps = words;
    return context_spend(context, count);
}

static trigon_status refuse_keys(trigon_context *context) {
    return CONTEXT_FAIL(context, TRIGON_BAD_ARGUMENT, "an edit is of a region that is not there");
}

static trigon_status add_handle(trigon_context *context, const region_layer *layer, uint64_t key,
                                index_vector *handles) {
    uint32_t handle = layer_find_key(layer, key);
    if (handle == TRIGON_NONE)
        return refuse_keys(context);
    TRY(context_spend(context, layer->segment_count));
    return VECTOR_PUSH(context, handles, handle);
}

/* Lists the handles of the regions that the edit replaces or deletes, ascending, and counts the keys that it
 * uses up. */
static trigon_status find_handles(trigon_context *context, const region_layer *layer, const layer_edit *edit,
                                  index_vector *handles, uint64_t *next_key) {
    for (size_t index = 0; index < edit->segments.count; index++) {
        const segment_contents *contents = &edit->segments.items[index]->contents;
        for (size_t region = 0; region < contents_count(contents); region++)
            if (contents->keys.items[region] == *next_key)
                ++*next_key;
            else
                TRY(add_handle(context, layer, contents->keys.items[region], handles));
    }
    for (size_t index = 0; index < edit->deleted.count; index++) {
        if (index > 0 && edit->deleted.items[index] < edit->deleted.items[index - 1])
            return refuse_keys(context);
        TRY(add_handle(context, layer, edit->deleted.items[index], handles));
    }
    size_t count = handles->count;
    if (count > 1)
        index_vector_make_set(handles);
    return handles->count == count ? TRIGON_OK : refuse_keys(context);
}

trigon_status layer_edit_apply(trigon_context *context, const region_layer *layer, const layer_edit *edit,
                               region_layer **edited) {
    SCOPED index_vector handles = {0};
    SCOPED_LAYER region_layer *next = NULL;
    TRY(layer_copy(context, layer, edit->segments.count, &next));
    TRY(find_handles(context, layer, edit, &handles, &next->next_key));
    TRY(layer_set_tombstones(context, next, &handles));
    next->missing_ids.count = 0;
    for (size_t index = 0; index < edit->segments.count; index++)
        layer_add_segment(next, edit->segments.items[index]);
    if (edit->deleted.count > 0)
        TRY(add_gaps(context, next, edit));
    layer_count_up(next);
    if (next->region_count > LIMIT_LAYER_REGIONS || next->handle_count >= INT32_MAX)
        return REFUSE(context, PROBLEM_OVER_LIMIT, NULL, "a layer may have at most %d regions",
                      LIMIT_LAYER_REGIONS);
    *edited = compaction_merge_small(context, TAKE(next));
    return TRIGON_OK;
}
