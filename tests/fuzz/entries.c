/* Any entries of the store are refused, or give a layer or mesh that can be stored and read again.
 * The input is a base and then edits, with a separator between them. A base that
 * counts vertices is a mesh's. */
#include "api/handlers/layers/handlers.h"
#include "api/handlers/meshes/handlers.h"
#include "tests/fuzz/support/exchange.h"

#include <stdlib.h>

#define SEPARATOR "\f\f\f\f"

static api_service *service;

/* The storage holds the blobs of one entry, and nothing else. */
static const store_entry *holder;

static storage_result read_piece(api_storage *self, storage_key key, storage_position after,
                                 storage_piece_reader reader, void *user, bool *exists) {
    (void)self;
    (void)after;
    *exists = false;
    for (size_t i = 0; holder && i < holder->blobs.count && !*exists; i++) {
        blob_reference blob = holder->blobs.references[i];
        if (!strstr(key.kind, blob_name_of(blob.id).text))
            continue;
        REQUIRE(blob.size <= BLOB_PIECE_BYTES);
        *exists = true;
        REQUIRE(reader(user, &(storage_piece){{holder->blobs.bytes[i], blob.size}, true, true, {1, 0}}));
    }
    return STORAGE_OK;
}

static trigon_status replay(trigon_context *context, const resource_kind *kind, text_span bytes,
                            catalog_item **item) {
    bytes = exchange_pad(bytes.data, bytes.size);
    stored_entry entry = {.is_base = !*item, .service = service, .name = "a"};
    trigon_status status = stored_entry_read(context, bytes, &entry);
    if (status == TRIGON_OK)
        status = kind->replay(context, &entry, item);
    stored_entry_free(&entry);
    free((void *)bytes.data);
    return status;
}

/* A disc holds its own centre, so some region does. */
static void check_discs(trigon_context *context, const region_layer *layer) {
    for (const live_segment *live = layer->segments; live < layer->segments + layer->segment_count; live++) {
        const disc_index *index = &live->segment->index.discs;
        for (const region_disc *disc = index->discs; index->count > 0 && disc < index->discs + index->count;
             disc++) {
            int32_t region = -1;
            REQUIRE(index_locate_first(
                        context, (index_view){.index = &live->segment->index}, (trigon_locate_options){0},
                        disc->in_metres ? &disc->degrees : &disc->centre, 1, &region, NULL) == TRIGON_OK);
            REQUIRE(region >= 0 && (uint32_t)region <= disc->region);
        }
    }
}

static void check_item(trigon_context *context, const resource_kind *kind, catalog_item *item) {
    SCOPED_ENTRY store_entry entry = {0};
    REQUIRE(kind->encode(context, item, &entry) == TRIGON_OK &&
            entry_finish(&entry, item->version) == TRIGON_OK);
    SCOPED text_buffer bytes = {.context = context};
    for (size_t i = 0; i < entry.chunk_count; i++)
        text_add_span(&bytes, (text_span){entry.chunks[i].data, entry.chunks[i].size});
    catalog_item *again = NULL;
    holder = &entry;
    if (replay(context, kind, (text_span){bytes.data, bytes.size}, &again) != TRIGON_OK)
        fuzz_fail("what was stored cannot be read: %s", context->error.detail);
    holder = NULL;
    shared_release((shared_object *)again);

    SCOPED text_buffer summary = {.context = context};
    kind->write_summary(item, &summary);
    json_t *json = json_loadb(summary.data, summary.size, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, NULL);
    if (!json)
        fuzz_fail("the summary is %.*s", (int)summary.size, summary.data);
    json_decref(json);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *at = (const char *)data, *end = at + size;
    const resource_kind *kind = memmem(at, size, "vertices", 8) ? &meshes_kind : &layers_kind;
    trigon_context *context = fuzz_open();
    api_storage storage = {.read = read_piece};
    service = api_service_create(&(api_settings){.storage = &storage});
    catalog_item *item = NULL;
    while (at < end) {
        const char *separator = memmem(at, (size_t)(end - at), SEPARATOR, strlen(SEPARATOR));
        replay(context, kind, text_between(at, separator ? separator : end), &item);
        at = separator ? separator + strlen(SEPARATOR) : end;
    }
    if (item)
        check_item(context, kind, item);
    if (item && kind == &layers_kind)
        check_discs(context, (const region_layer *)item);
    shared_release((shared_object *)item);
    api_service_destroy(service);
    fuzz_close(context);
    return 0;
}
