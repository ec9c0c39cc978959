#include "api/catalog/layers/entries.h"
#include "api/catalog/layers/format_1.h"
#include "api/catalog/resources/service.h"

#define BASE_MEMBERS "s:b,s:I,s:I,s:I,s:I"

enum {
    FLAG_CLUSTERED = 1,
    FLAG_MASKED = 2
};

static void add_words(text_buffer *out, const uint64_t *words, size_t count) {
    text_add_span(out, (text_span){(const char *)words, count * sizeof *words});
}

trigon_status layer_encode_base(trigon_context *context, const catalog_item *item, store_entry *entry) {
    const region_layer *layer = (const region_layer *)item;
    size_t gap_words = layer->gaps ? layer->gaps->count : 0;
    TRY(entry_start(context, entry, true,
                    json_pack("{s:s*,s:i," BASE_MEMBERS "}", "crs", layer->crs ? layer->crs->name : NULL,
                              "crs_kind", (int)crs_kind_of(layer->crs), "wraps", layer->wraps, "next_key",
                              (json_int_t)layer->next_key, "gaps", (json_int_t)(gap_words / GAP_WORDS),
                              "missing_ids", (json_int_t)layer->missing_ids.count, "duplicate_ids",
                              (json_int_t)layer->duplicate_ids.count)));
    const live_segment *end = layer->segments + layer->segment_count;
    for (const live_segment *live = layer->segments; live < end; live++)
        TRY(entry_add_blob(entry, live->segment->id, live->segment->contents.block));
    text_buffer *out = &entry->owned;
    for (const live_segment *live = layer->segments; live < end; live++) {
        add_words(out,
                  &(uint64_t){(live->is_clustered ? FLAG_CLUSTERED : 0) | (live->mask ? FLAG_MASKED : 0)}, 1);
        if (live->mask)
            add_words(out, live->mask->words, live->mask->count);
    }
    if (layer->gaps)
        add_words(out, layer->gaps->words, gap_words);
    add_words(out, layer->missing_ids.first, warnings_listed(layer->missing_ids.count));
    add_words(out, layer->duplicate_ids.first, warnings_listed(layer->duplicate_ids.count));
    entry_set_payload(entry, out->data, out->size);
    return out->status;
}

static trigon_status encode_one_edit(trigon_context *context, const layer_edit *edit, store_entry *entry) {
    const segment_contents *contents = edit->segments.count ? &(*edit->segments.items)->contents : NULL;
    uint64_t key = contents ? *contents->keys.items : *edit->deleted.items;
    TRY(entry_start(context, entry, false, json_pack("{s:I}", "key", (json_int_t)key)));
    if (contents)
        entry_set_payload(entry, contents->block.data, contents->block.size);
    return TRIGON_OK;
}

trigon_status layer_encode_edit(trigon_context *context, const layer_edit *edit, store_entry *entry) {
    size_t regions = edit->deleted.count;
    for (size_t index = 0; index < edit->segments.count; index++)
        regions += contents_count(&edit->segments.items[index]->contents);
    if (regions == 1)
        return encode_one_edit(context, edit, entry);
    TRY(entry_start(context, entry, false,
                    json_pack("{s:I,s:I}", "deleted", (json_int_t)edit->deleted.count, "segments",
                              (json_int_t)edit->segments.count)));
    text_buffer *out = &entry->owned;
    if (edit->deleted.count > 0)
        add_words(out, edit->deleted.items, edit->deleted.count);
    for (size_t index = 0; index < edit->segments.count; index++)
        add_words(out, &(uint64_t){edit->segments.items[index]->contents.block.size}, 1);
    for (size_t index = 0; index < edit->segments.count; index++)
        text_add_span(out, edit->segments.items[index]->contents.block);
    entry_set_payload(entry, out->data, out->size);
    return out->status;
}

/* Takes the text's block. */
static trigon_status index_contents(text_buffer *bytes, segment_manager *manager, layer_segment **segment) {
    trigon_context *context = bytes->context;
    segment_contents contents;
    TRY(text_seal(bytes, CONTENTS_PADDING));
    if (!contents_open((text_span){bytes->data, bytes->size}, &contents))
        return entry_refuse(context);
    TRY(contents_validate(context, &contents));
    return segment_create(context, manager, &contents, &bytes->data, HOME_FILE_OR_MEMORY, segment);
}

typedef struct {
    const stored_entry *entry;
    const region_layer *before; /* or NULL */
    layer_segment **segments;   /* a reference or NULL for each blob */
} segment_loader;

static void loader_free(segment_loader *loader) {
    for (size_t index = 0; loader->segments && index < loader->entry->blobs.count; index++)
        segment_release(&loader->segments[index]);
    trigon_memory_free(loader->segments);
}

/* Looks in the version before, and then for a file. */
static trigon_status find_segment(trigon_context *context, void *data, size_t index) {
    const segment_loader *loader = data;
    blob_reference blob = loader->entry->blobs.references[index];
    for (size_t at = 0; loader->before && at < loader->before->segment_count; at++)
        if (blob_id_equal(loader->before->segments[at].segment->id, blob.id)) {
            loader->segments[index] = segment_retain(loader->before->segments[at].segment);
            return TRIGON_OK;
        }
    TRY(context_check(context));
    return segment_open(context, &loader->entry->service->segments, blob.id, &loader->segments[index]);
}

/* Files are checked on all threads. Segments that have none are built one at a time, to bound the memory. */
static trigon_status load_segments(trigon_context *context, segment_loader *loader) {
    const stored_entry *entry = loader->entry;
    TRY(ALLOCATE_ZEROED(context, &loader->segments, entry->blobs.count));
    TRY(context_parallel(context, entry->blobs.count, find_segment, loader));
    for (size_t index = 0; index < entry->blobs.count; index++) {
        if (loader->segments[index])
            continue;
        SCOPED text_buffer bytes = {.context = context};
        TRY(blob_read(entry->service, entry->name, entry->blobs.references[index], &bytes));
        TRY(index_contents(&bytes, &entry->service->segments, &loader->segments[index]));
    }
    return TRIGON_OK;
}

static trigon_status read_keys(trigon_context *context, text_span *rest, json_int_t count, key_list *list) {
    size_t listed = warnings_listed((size_t)count);
    const uint64_t *keys = entry_take_array(rest, (json_int_t)listed, sizeof *keys);
    if (!keys || count < 0)
        return entry_refuse(context);
    list->count = (uint64_t)count;
    memcpy(list->first, keys, listed * sizeof *keys);
    return TRIGON_OK;
}

static trigon_status read_segments(trigon_context *context, const segment_loader *loader, text_span *rest,
                                   region_layer *layer) {
    for (size_t index = 0; index < loader->entry->blobs.count; index++) {
        live_segment *live = layer_add_segment(layer, loader->segments[index]);
        const uint64_t *flags = entry_take_array(rest, 1, sizeof *flags);
        bool is_masked = flags && *flags & FLAG_MASKED;
        const uint64_t *mask =
            entry_take_array(rest, is_masked ? (json_int_t)mask_words(live->segment) : 0, sizeof *mask);
        if (!flags || !mask)
            return entry_refuse(context);
        live->is_clustered = *flags & FLAG_CLUSTERED;
        if (is_masked)
            TRY(layer_mask_segment(context, live, mask));
    }
    return TRIGON_OK;
}

static trigon_status replay_base(trigon_context *context, const stored_entry *entry,
                                 const region_layer *before, region_layer **layer) {
    json_int_t next_key = 0, gaps = 0, missing = 0, duplicates = 0;
    int wraps = 0, kind = CRS_UNKNOWN;
    const char *crs = NULL;
    if (json_unpack(entry->header, "{s?s,s?i," BASE_MEMBERS "}", "crs", &crs, "crs_kind", &kind, "wraps",
                    &wraps, "next_key", &next_key, "gaps", &gaps, "missing_ids", &missing, "duplicate_ids",
                    &duplicates) != 0 ||
        (uint64_t)next_key >= KEY_LIMIT || (unsigned)kind >= CRS_KINDS)
        return entry_refuse(context);
    SCOPED_BY(loader_free) segment_loader loader = {entry, before, NULL};
    TRY(load_segments(context, &loader));
    TRY(layer_create(context, entry->blobs.count, layer));
    (*layer)->wraps = wraps;
    if (crs)
        TRY(crs_create(context, crs, (crs_kind)kind, &(*layer)->crs));
    (*layer)->next_key = (uint64_t)next_key;
    text_span rest = entry->payload;
    TRY(read_segments(context, &loader, &rest, *layer));
    const key_gap *stored_gaps = entry_take_array(&rest, gaps, sizeof *stored_gaps);
    TRY(read_keys(context, &rest, missing, &(*layer)->missing_ids));
    TRY(read_keys(context, &rest, duplicates, &(*layer)->duplicate_ids));
    if (!stored_gaps || rest.size > 0)
        return entry_refuse(context);
    if (gaps > 0) {
        TRY(shared_words_create(context, (size_t)gaps * GAP_WORDS, &(*layer)->gaps));
        memcpy((*layer)->gaps->words, stored_gaps, (size_t)gaps * sizeof *stored_gaps);
    }
    layer_count_up(*layer);
    return (*layer)->handle_count < INT32_MAX ? TRIGON_OK : entry_refuse(context);
}

static trigon_status read_edit_segment(trigon_context *context, const stored_entry *entry, text_span contents,
                                       layer_edit *edit) {
    SCOPED text_buffer bytes = {.context = context};
    text_add_span(&bytes, contents);
    TRY(VECTOR_PUSH(context, &edit->segments, NULL));
    return index_contents(&bytes, &entry->service->segments, &edit->segments.items[edit->segments.count - 1]);
}

static trigon_status read_one_edit(trigon_context *context, const stored_entry *entry, uint64_t key,
                                   layer_edit *edit) {
    if (entry->payload.size == 0)
        return VECTOR_PUSH(context, &edit->deleted, key);
    TRY(read_edit_segment(context, entry, entry->payload, edit));
    const segment_contents *contents = &(*edit->segments.items)->contents;
    return contents_count(contents) == 1 && *contents->keys.items == key ? TRIGON_OK : entry_refuse(context);
}

static trigon_status read_edit(trigon_context *context, const stored_entry *entry, layer_edit *edit) {
    json_int_t key = 0, deleted = 0, segments = 0;
    if (json_unpack(entry->header, "{s:I}", "key", &key) == 0)
        return read_one_edit(context, entry, (uint64_t)key, edit);
    if (json_unpack(entry->header, "{s:I,s:I}", "deleted", &deleted, "segments", &segments) != 0)
        return entry_refuse(context);
    text_span rest = entry->payload;
    const uint64_t *keys = entry_take_array(&rest, deleted, sizeof *keys);
    const uint64_t *sizes = entry_take_array(&rest, segments, sizeof *sizes);
    if (!keys || !sizes)
        return entry_refuse(context);
    TRY(VECTOR_APPEND(context, &edit->deleted, keys, (size_t)deleted));
    for (json_int_t index = 0; index < segments; index++) {
        const char *contents = entry_take_array(&rest, (json_int_t)sizes[index], 1);
        if (!contents)
            return entry_refuse(context);
        TRY(read_edit_segment(context, entry, (text_span){contents, sizes[index]}, edit));
    }
    return rest.size == 0 ? TRIGON_OK : entry_refuse(context);
}

static trigon_status replay_edit(trigon_context *context, const stored_entry *entry,
                                 const region_layer *before, region_layer **layer) {
    SCOPED_EDIT layer_edit edit = {0};
    TRY(read_edit(context, entry, &edit));
    return layer_edit_apply(context, before, &edit, layer);
}

trigon_status layer_replay(trigon_context *context, const stored_entry *entry, catalog_item **item) {
    SCOPED_LAYER region_layer *layer = NULL;
    TRY((format_1_has_entry(entry) ? format_1_replay
         : entry->is_base          ? replay_base
                                   : replay_edit)(context, entry, (const region_layer *)*item, &layer));
    memcpy(layer->item.version, entry->version, sizeof layer->item.version);
    shared_release((shared_object *)*item);
    *item = &TAKE(layer)->item;
    return TRIGON_OK;
}
