#include "api/handlers/layers/edits.h"
#include "api/catalog/layers/entries.h"
#include "api/catalog/layers/ids.h"
#include "api/catalog/layers/upkeep.h"
#include "api/catalog/segments/feature.h"
#include "api/formats/geometry/reader.h"
#include "api/formats/json/strings.h"
#include "api/handlers/layers/handlers.h"
#include "api/handlers/layers/query_crs.h"
#include "core/space/box.h"

#include <stdlib.h>
#include <xxhash.h>

static void prepared_free(prepared_edits *prepared) {
    VECTOR_FREE(&prepared->places);
    trigon_memory_free(prepared->id.data);
    crs_release(&prepared->crs);
    layer_edit_free(&prepared->edit);
    VECTOR_FREE(&prepared->hashes);
}

void edits_free(edit_request *request) {
    VECTOR_FREE(&request->edits);
    text_set_free(&request->names);
    prepared_free(&request->prepared);
}

trigon_status edits_add(trigon_context *context, edit_request *request, text_span name, region_edit edit) {
    if (request->edits.count == LIMIT_EDITS)
        return REFUSE(context, PROBLEM_OVER_LIMIT, edit.at, "there are more than %d puts and deletes",
                      LIMIT_EDITS);
    uint32_t number = 0;
    TRY(text_set_add(context, &request->names, name, &number));
    if (number < request->edits.count)
        return REFUSE(context, PROBLEM_UNUSABLE, edit.id.data, "the id `%.*s` is %s", TEXT_QUOTED(name),
                      request->edits.items[number].deletes != edit.deletes ? "both put and deleted"
                      : edit.deletes                                       ? "deleted twice"
                                                                           : "put twice");
    TRY(VECTOR_PUSH(context, &request->edits, edit));
    return context_spend(context, 4);
}

trigon_status edits_refuse_unknown(api_call *call, text_span name, const char *at) {
    return REFUSE(call->context, PROBLEM_REGION_NOT_FOUND, at,
                  "layer `%.60s` has no region with the id `%.*s`", call->name, TEXT_QUOTED(name));
}

static text_span id_of(const region_layer *layer, uint32_t handle) {
    region_place place = layer_place(layer, handle);
    return contents_id(place.contents, place.region);
}

/* A name does not say whether 7 is a number or a string. The id that it replaces does; else it is a number,
 * unless the layer's ids begin with a string. */
static trigon_status infer_id(const region_layer *layer, text_span name, uint32_t handle, text_buffer *out) {
    if (handle != TRIGON_NONE) {
        text_add_span(out, id_of(layer, handle));
        return out->status;
    }
    SCOPED layer_cursor cursor = {.layer = layer};
    uint32_t first;
    TRY(layer_cursor_add_all(out->context, &cursor));
    TRY(layer_cursor_next(out->context, &cursor, &first));
    bool is_string =
        (first != TRIGON_NONE && *id_of(layer, first).data == '"') || (*name.data == '0' && name.size > 1);
    for (size_t index = 0; index < name.size; index++)
        is_string |= name.data[index] < '0' || name.data[index] > '9';
    if (is_string)
        return json_add_string(out, name);
    text_add_span(out, name);
    return out->status;
}

static int compare_keys(const void *left, const void *right) {
    const edit_place *a = left, *b = right;
    return (a->key > b->key) - (a->key < b->key);
}

static trigon_status find_places(api_call *call, const region_layer *layer, const edit_request *request,
                                 prepared_edits *prepared) {
    trigon_context *context = call->context;
    uint64_t next_key = layer->next_key;
    TRY(layer_begin_read(context, layer));
    TRY(VECTOR_RESIZE(context, &prepared->places, request->edits.count));
    for (uint32_t number = 0; number < request->edits.count; number++) {
        const region_edit *edit = &request->edits.items[number];
        text_span name = text_set_at(&request->names, number);
        uint32_t handle;
        trigon_status status = ids_find(context, layer, name, &handle);
        if (status == REFUSAL_STATUS(PROBLEM_CONFLICT) && edit->at)
            context->error_place = edit->id.data;
        TRY(status);
        if (edit->deletes && handle == TRIGON_NONE)
            return edits_refuse_unknown(call, name, edit->at);
        if (!edit->deletes && !edit->id.data)
            TRY(infer_id(layer, name, handle, &prepared->id));
        prepared->places.items[number] =
            (edit_place){handle == TRIGON_NONE ? next_key++ : layer_key(layer, handle), number, handle};
        TRY(context_spend(context, layer->segment_count));
    }
    qsort(prepared->places.items, prepared->places.count, sizeof(edit_place), compare_keys);
    return TRIGON_OK;
}

static trigon_status find_converter(api_call *call, const region_layer *layer, const edit_request *request,
                                    crs_converter **converter) {
    if (!request->declared)
        return TRIGON_OK;
    SCOPED_CRS coordinate_system *crs = NULL;
    trigon_box box = request->box;
    TRY(request->crs ? query_crs_from_option(call->context, layer, "crs", request->crs, &crs)
                     : query_crs_from_geometry(call->context, layer, request->declared, box, &crs));
    if (!crs && query_crs_suspects_degrees(layer, NULL) && box.min.x <= box.max.x && box_fits_degrees(box) &&
        !boxes_meet(box, layer->box))
        query_crs_warn_of_degrees(call);
    bool is_per_feature = request->own_declarations == request->declared->declarations;
    if (crs && !request->crs && request->undeclared && is_per_feature &&
        !crs_equal(crs, layer_effective_crs(layer)))
        return REFUSE(
            call->context, PROBLEM_UNUSABLE, request->undeclared,
            "this Feature declares no coordinate system, and another declares %.40s; put them in one system",
            crs->name);
    return query_crs_acquire(call, crs, layer_effective_crs(layer), converter);
}

static text_span inferred_id(const prepared_edits *prepared) {
    return prepared->id.data ? (text_span){prepared->id.data, prepared->id.size} : text_of("");
}

static bool needs_same_segments(const prepared_edits *old, const prepared_edits *fresh) {
    bool same = old->places.items && old->wraps == fresh->wraps && crs_equal(old->crs, fresh->crs) &&
                text_equal(inferred_id(old), inferred_id(fresh));
    for (size_t index = 0; same && index < fresh->places.count; index++)
        same = old->places.items[index].key == fresh->places.items[index].key &&
               old->places.items[index].edit == fresh->places.items[index].edit;
    return same;
}

/* A segment's keys must rise, so the Features are read here in that order. */
static trigon_status build_segments(api_call *call, const edit_request *request, crs_converter *converter,
                                    prepared_edits *prepared) {
    trigon_context *context = call->context;
    segment_manager *manager = &call->service->segments;
    SCOPED_CONVERTER crs_converter *to_degrees = NULL;
    SCOPED_BY(builder_free)
    segment_builder builder = {
        .wraps = prepared->wraps, .keeps_geometry = true, .converter = converter, .radii = &request->radii};
    SCOPED_BY(geometry_set_free) geometry_set set = {.keeps_heights = true};
    for (size_t index = 0; index < prepared->places.count; index++) {
        edit_place place = prepared->places.items[index];
        const region_edit *edit = &request->edits.items[place.edit];
        if (edit->deletes) {
            TRY(VECTOR_PUSH(context, &prepared->edit.deleted, place.key));
            continue;
        }
        if (!edit->set) {
            json_scanner scanner = json_scan(context, edit->at);
            geometry_set_clear(&set);
            TRY(geometry_read(&scanner, &set));
        }
        if (builder_size(&builder) >= manager->most_bytes)
            TRY(layer_edit_add_segment(context, manager, &builder, HOME_FILE, &prepared->edit));
        const geometry_set *region = edit->set ? edit->set : &set;
        if (!to_degrees && crs_kind_of(prepared->crs) == CRS_PROJECTED &&
            disc_is_given(region, builder.radii))
            TRY(converter_acquire(context, prepared->crs, &crs_wgs84, &to_degrees));
        builder.to_degrees = to_degrees;
        TRY(builder_add(context, &builder, region, place.key,
                        edit->id.data ? edit->id : inferred_id(prepared)));
    }
    return layer_edit_add_segment(context, manager, &builder, HOME_FILE, &prepared->edit);
}

static trigon_status hash_regions(trigon_context *context, const edit_request *request,
                                  prepared_edits *prepared) {
    SCOPED text_buffer scratch = {.context = context};
    size_t segment = 0;
    uint32_t region = 0;
    for (size_t index = 0; index < prepared->places.count; index++) {
        uint64_t hash = 0;
        if (!request->edits.items[prepared->places.items[index].edit].deletes) {
            const segment_contents *contents = &prepared->edit.segments.items[segment]->contents;
            TRY(feature_hash(contents, region++, &scratch, &hash));
            if (region == contents_count(contents)) {
                segment++;
                region = 0;
            }
        }
        TRY(VECTOR_PUSH(context, &prepared->hashes, hash));
    }
    return TRIGON_OK;
}

trigon_status edits_prepare(api_call *call, const region_layer *layer, edit_request *request) {
    prepared_edits *old = &request->prepared;
    SCOPED_BY(prepared_free) prepared_edits fresh = {.id.context = call->context, .wraps = layer->wraps};
    SCOPED_CONVERTER crs_converter *converter = NULL;
    TRY(find_places(call, layer, request, &fresh));
    TRY(find_converter(call, layer, request, &converter));
    fresh.crs = crs_retain(converter ? layer_effective_crs(layer) : layer->crs);
    if (needs_same_segments(old, &fresh)) {
        memcpy(old->places.items, fresh.places.items, fresh.places.count * sizeof(edit_place));
        return TRIGON_OK;
    }
    prepared_free(old);
    *old = (prepared_edits){0};
    TRY(build_segments(call, request, converter, &fresh));
    TRY(hash_regions(call->context, request, &fresh));
    *old = fresh;
    fresh = (prepared_edits){0};
    return TRIGON_OK;
}

trigon_status edits_prepare_ahead(api_call *call, edit_request *request) {
    catalog_item *item = NULL;
    stage_timer_enter(API_COMPUTE);
    if (resource_find(call, &layers_kind, &item) == TRIGON_OK && !item->read_only)
        (void)edits_prepare(call, (region_layer *)item, request);
    shared_release((shared_object *)item);
    return context_check(call->context);
}

static trigon_status changes_layer(trigon_context *context, const region_layer *layer,
                                   const prepared_edits *prepared, bool *changes) {
    SCOPED text_buffer scratch = {.context = context};
    *changes = prepared->edit.deleted.count > 0;
    for (size_t index = 0; !*changes && index < prepared->places.count; index++) {
        uint32_t handle = prepared->places.items[index].handle;
        uint64_t hash = 0;
        if (handle != TRIGON_NONE) {
            region_place place = layer_place(layer, handle);
            TRY(feature_hash(place.contents, place.region, &scratch, &hash));
        }
        *changes = handle == TRIGON_NONE || hash != prepared->hashes.items[index];
    }
    return TRIGON_OK;
}

/* The version follows from the one before and the edits, so replicas agree on it. */
static void stamp_version(const edit_request *request, catalog_item *item) {
    const prepared_edits *prepared = &request->prepared;
    for (size_t index = 0; index < prepared->places.count; index++) {
        text_span name = text_set_at(&request->names, prepared->places.items[index].edit);
        uint64_t hash = XXH3_64bits_withSeed(item->version, VERSION_BYTES, prepared->hashes.items[index]);
        catalog_item_stamp(item, XXH3_64bits_withSeed(name.data, name.size, hash));
    }
}

static trigon_status send_reply(api_call *call, catalog_item *item, bool sends_summary) {
    call_add_etag(call, item);
    return sends_summary ? layers_send_summary(call, item) : TRIGON_OK;
}

trigon_status edits_commit(api_call *call, resource_change *change, region_layer *layer,
                           const edit_request *request, bool sends_summary) {
    bool changes;
    TRY(changes_layer(call->context, layer, &request->prepared, &changes));
    if (!changes)
        return send_reply(call, &layer->item, sends_summary);
    SCOPED_LAYER region_layer *next = NULL;
    TRY(layer_edit_apply(call->context, layer, &request->prepared.edit, &next));
    stamp_version(request, &next->item);
    next->was_edited_here = true;
    TRY(send_reply(call, &next->item, sends_summary));
    stage_timer_enter(API_COMPUTE);
    SCOPED_ENTRY store_entry entry = {0};
    if (change->storage) {
        TRY(layer_encode_edit(call->context, &request->prepared.edit, &entry));
        TRY(change_finish_entry(next->item.version, &entry, &next->item.stored));
    }
    TRY(change_commit(change, &entry, &next->item.stored));
    catalog_change(&change->name_lock, &next->item);
    if (upkeep_may_be_due(call->context, next))
        api_service_wake(call->service);
    return TRIGON_OK;
}
