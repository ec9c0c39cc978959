/* /v1/layers/{name}/regions/{id}: one region of a layer. */
#include "api/catalog/layers/edit.h"
#include "api/catalog/layers/entries.h"
#include "api/catalog/layers/ids.h"
#include "api/catalog/layers/upkeep.h"
#include "api/catalog/segments/feature.h"
#include "api/formats/json/strings.h"
#include "api/handlers/layers/handlers.h"
#include "api/handlers/layers/query_crs.h"
#include "api/handlers/request/body_geometry.h"
#include "api/handlers/request/options.h"
#include "core/space/box.h"

#include <xxhash.h>

typedef struct {
    char id[LIMIT_OPTION_BYTES + 1];
    region_layer *layer;
    uint32_t handle; /* or TRIGON_NONE */
    uint64_t hash;   /* of that region, which gives its own version */
} region_target;

static void target_free(region_target *target) {
    layer_release(&target->layer);
}

static trigon_status read_path(api_call *call, region_target *target) {
    const char *start = strchr(call->request->path + strlen("/v1/layers/"), '/') + strlen("/regions/");
    text_span encoded = {start, strcspn(start, "/")};
    bool is_text = encoded.size > 0 && call_decode(encoded, target->id, sizeof target->id);
    for (size_t size = 1, at = 0; is_text && target->id[at]; at += size)
        is_text = (size = text_character_size(target->id + at)) > 0;
    if (!is_text)
        return REFUSE(call->context, PROBLEM_BAD_NAME, NULL,
                      "`%.*s` is not an id: use 1 to %d bytes of percent-encoded UTF-8", TEXT_QUOTED(encoded),
                      LIMIT_OPTION_BYTES);
    return TRIGON_OK;
}

static trigon_status hash_region(trigon_context *context, const segment_contents *contents, uint32_t region,
                                 uint64_t *hash) {
    SCOPED text_buffer scratch = {.context = context};
    return feature_hash(contents, region, &scratch, hash);
}

static void add_region_version(api_call *call, uint64_t hash) {
    catalog_item stamped;
    catalog_item_stamp(&stamped, hash);
    api_response_add_header(call->response, "Region-Version", stamped.version);
}

static bool is_wildcard(const char *condition) {
    return condition && strcmp(condition, "*") == 0;
}

/* If-Match may name the version of the layer or of the region. */
static trigon_status check_version(api_call *call, const region_target *target) {
    const char *wanted = call_header(call, "If-Match");
    catalog_item region;
    catalog_item_stamp(&region, target->hash);
    if (!wanted || catalog_item_matches(&target->layer->item, wanted, false) ||
        (target->handle != TRIGON_NONE && catalog_item_matches(&region, wanted, false)))
        return TRIGON_OK;
    return REFUSE(call->context, PROBLEM_PRECONDITION_FAILED, NULL,
                  "If-Match does not name the current version, %s, or that of region `%.60s`",
                  target->layer->item.version, target->id);
}

/* Takes the reference to the layer. */
static trigon_status find_target(api_call *call, catalog_item *item, region_target *target, bool must_exist) {
    target->layer = (region_layer *)item;
    TRY(layers_begin_read(call->context, target->layer));
    TRY(ids_find(call->context, target->layer, text_of(target->id), &target->handle));
    if (target->handle != TRIGON_NONE) {
        region_place place = layer_place(target->layer, target->handle);
        TRY(hash_region(call->context, place.contents, place.region, &target->hash));
    }
    TRY(check_version(call, target));
    if (must_exist && target->handle == TRIGON_NONE)
        return REFUSE(call->context, PROBLEM_REGION_NOT_FOUND, NULL,
                      "layer `%.60s` has no region with the id `%.60s`", call->name, target->id);
    return TRIGON_OK;
}

trigon_status layers_get_region(api_call *call) {
    SCOPED_BY(target_free) region_target target = {0};
    catalog_item *item = NULL;
    TRY(options_from_query(call, NULL, NULL));
    TRY(read_path(call, &target));
    TRY(resource_find_to_read(call, &layers_kind, &item));
    TRY(find_target(call, item, &target, true));
    SCOPED_BY(layers_free_style) feature_style style = {0};
    TRY(layers_read_style(call, target.layer, &style));
    add_region_version(call, target.hash);
    if (call_is_unmodified(call, item))
        return TRIGON_OK;
    stage_timer_enter(API_WRITE);
    SCOPED text_buffer reply = {.context = call->context};
    region_place place = layer_place(target.layer, target.handle);
    TRY(feature_write(place.contents, place.region, style, &reply));
    text_add(&reply, "\n");
    return call_finish(call, MEDIA_GEOJSON, &reply);
}

static text_span id_of(const region_layer *layer, uint32_t handle) {
    region_place place = layer_place(layer, handle);
    return contents_id(place.contents, place.region);
}

static trigon_status first_id_is_string(trigon_context *context, const region_layer *layer, bool *is_string) {
    SCOPED layer_cursor cursor = {.layer = layer};
    uint32_t first;
    TRY(layer_cursor_add_all(context, &cursor));
    TRY(layer_cursor_next(context, &cursor, &first));
    *is_string = first != TRIGON_NONE && *id_of(layer, first).data == '"';
    return TRIGON_OK;
}

/* A path does not say whether 7 is a number or a string. The Feature's own id does; else the id that it
 * replaces; else it is a number, unless the layer's ids begin with a string. */
static trigon_status write_id(const region_target *target, const geometry_feature *feature,
                              text_buffer *out) {
    const char *id = target->id;
    if (feature->id.data) {
        json_word name;
        TRY(id_read_name(out->context, feature->id, &name));
        if (!id_is_allowed(feature->id) || !text_is(name.text, id))
            return REFUSE(out->context, PROBLEM_UNUSABLE, feature->id.data,
                          "the Feature's id is %.*s, but the path names `%.60s`", TEXT_QUOTED(feature->id),
                          id);
        text_add_span(out, feature->id);
    } else if (target->handle != TRIGON_NONE) {
        text_add_span(out, id_of(target->layer, target->handle));
    } else {
        bool is_string = id[strspn(id, "0123456789")] != '\0' || (id[0] == '0' && id[1] != '\0');
        if (!is_string)
            TRY(first_id_is_string(out->context, target->layer, &is_string));
        if (is_string)
            return json_add_value(out, json_string(id));
        text_add(out, id);
    }
    return out->status;
}

static uint64_t key_of(const region_target *target) {
    return target->handle == TRIGON_NONE ? target->layer->next_key : layer_key(target->layer, target->handle);
}

/* The body as a segment, and all that it took from the layer. */
typedef struct {
    layer_segment *segment;
    text_buffer id;
    uint64_t key, hash;
    bool wraps;
    coordinate_system *crs; /* that it was converted to; or NULL */
} prepared_region;

typedef struct {
    geometry_set set;
    const char *crs; /* the option; or NULL */
} region_body;

static void body_free(region_body *body) {
    geometry_set_free(&body->set);
}

static trigon_status find_converter(api_call *call, const region_layer *layer, const region_body *body,
                                    crs_converter **converter) {
    SCOPED_CRS coordinate_system *crs = NULL;
    trigon_box box = geometry_set_extent(&body->set);
    TRY(body->crs ? query_crs_from_option(call->context, layer, "crs", body->crs, &crs)
                  : query_crs_from_geometry(call->context, layer, &body->set, box, &crs));
    if (!crs && query_crs_suspects_degrees(layer, NULL) && box.min.x <= box.max.x && box_fits_degrees(box) &&
        !boxes_meet(box, layer->box))
        query_crs_warn_of_degrees(call);
    return query_crs_acquire(call, crs, layer_effective_crs(layer), converter);
}

static void prepared_free(prepared_region *prepared) {
    segment_release(&prepared->segment);
    trigon_memory_free(prepared->id.data);
    crs_release(&prepared->crs);
}

/* Keeps a segment that was prepared before, if it suits this version of the layer too. */
static trigon_status prepare_region(api_call *call, const region_target *target, const region_body *body,
                                    prepared_region *prepared) {
    const geometry_set *set = &body->set;
    if (set->features.count != 1)
        return REFUSE(call->context, PROBLEM_UNUSABLE, NULL,
                      "a region is one Feature or geometry, and the body has %zu Features",
                      set->features.count);
    SCOPED_BY(prepared_free)
    prepared_region fresh = {
        .id.context = call->context, .key = key_of(target), .wraps = target->layer->wraps};
    SCOPED_CONVERTER crs_converter *converter = NULL;
    TRY(find_converter(call, target->layer, body, &converter));
    fresh.crs = converter ? crs_retain(layer_effective_crs(target->layer)) : NULL;
    TRY(write_id(target, set->features.items, &fresh.id));
    text_span id = {fresh.id.data, fresh.id.size};
    if (prepared->segment && prepared->key == fresh.key && prepared->wraps == fresh.wraps &&
        crs_equal(prepared->crs, fresh.crs) &&
        text_equal(id, (text_span){prepared->id.data, prepared->id.size}))
        return TRIGON_OK;
    TRY(layer_prepare_region(call->context, &call->service->segments, target->layer, set, converter,
                             fresh.key, id, HOME_FILE, &fresh.segment));
    TRY(hash_region(call->context, &fresh.segment->contents, 0, &fresh.hash));
    prepared_free(prepared);
    *prepared =
        (prepared_region){TAKE(fresh.segment), fresh.id, fresh.key, fresh.hash, fresh.wraps, TAKE(fresh.crs)};
    prepared->id.data = TAKE(fresh.id.data);
    return TRIGON_OK;
}

/* Indexes the region before the store is opened, so that writes to other names do not wait for that. A
 * failure here may come of a version that is out of date, so only a cancellation counts. */
static trigon_status prepare_ahead(api_call *call, region_target target, const region_body *body,
                                   prepared_region *prepared) {
    catalog_item *item = NULL;
    if (resource_find(call, &layers_kind, &item) == TRIGON_OK &&
        find_target(call, item, &target, false) == TRIGON_OK && !item->read_only)
        (void)prepare_region(call, &target, body, prepared);
    target_free(&target);
    return context_check(call->context);
}

/* With no segment, deletes. The version follows from the one before and the change, so replicas agree on it.
 */
static trigon_status commit_edit(api_call *call, resource_change *change, const region_target *target,
                                 layer_segment *segment, uint64_t region_hash) {
    SCOPED_LAYER region_layer *next = NULL;
    TRY(layer_edit(call->context, target->layer, key_of(target), segment, &next));
    uint64_t hash = XXH3_64bits_withSeed(target->layer->item.version, VERSION_BYTES, region_hash);
    catalog_item_stamp(&next->item, XXH3_64bits_withSeed(target->id, strlen(target->id), hash));
    next->was_edited_here = true;
    if (segment)
        TRY(layers_send_summary(call, &next->item));
    call_add_etag(call, &next->item);
    stage_timer_enter(API_COMPUTE);
    SCOPED_ENTRY store_entry entry = {0};
    if (change->storage) {
        TRY(layer_encode_edit(call->context, key_of(target), segment, &entry));
        TRY(change_finish_entry(next->item.version, &entry, &next->item.stored));
    }
    TRY(change_commit(change, &entry, &next->item.stored));
    catalog_change(&change->name_lock, &next->item);
    if (upkeep_may_be_due(call->context, next))
        api_service_wake(call->service);
    return TRIGON_OK;
}

/* A wildcard asks whether the region exists. With no layer, any If-Match fails. */
static trigon_status begin_edit(api_call *call, resource_change *change, region_target *target,
                                bool deletes) {
    catalog_conditions conditions = call_conditions(call);
    bool must_be_new = !deletes && is_wildcard(conditions.if_none_match);
    catalog_item *item = NULL;
    TRY(resource_begin_write_if(
        call, &layers_kind,
        (catalog_conditions){conditions.if_match ? "*" : NULL, must_be_new ? NULL : conditions.if_none_match},
        change));
    TRY(resource_find(call, &layers_kind, &item));
    TRY(find_target(call, item, target, deletes));
    if (target->handle == TRIGON_NONE ? is_wildcard(conditions.if_match) : must_be_new)
        return REFUSE(call->context, PROBLEM_PRECONDITION_FAILED, NULL, "%s is `*`, but region `%.60s` %s",
                      target->handle == TRIGON_NONE ? "If-Match" : "If-None-Match", target->id,
                      target->handle == TRIGON_NONE ? "does not exist" : "exists");
    return TRIGON_OK;
}

trigon_status layers_put_region(api_call *call) {
    SCOPED_BY(target_free) region_target target = {0};
    enum {
        CRS,
        SOURCE_LAYER,
        SLOT_COUNT
    };
    static const option_row table[] = {
        {"crs", CRS, .kind = OPTION_TEXT}, {"source_layer", SOURCE_LAYER, .kind = OPTION_TEXT}, {0}};
    option_value options[SLOT_COUNT] = {0};
    TRY(options_from_query(call, table, options));
    SCOPED_BY(body_free) region_body body = {{.keeps_heights = true}, option_text(&options[CRS])};
    TRY(read_path(call, &target));
    TRY(body_read_geometry(call->context, &(body_file){call, option_text(&options[SOURCE_LAYER])},
                           &body.set));
    stage_timer_enter(API_COMPUTE);
    SCOPED_BY(prepared_free) prepared_region prepared = {0};
    TRY(prepare_ahead(call, target, &body, &prepared));
    SCOPED_CHANGE resource_change change = {0};
    TRY(begin_edit(call, &change, &target, false));
    TRY(prepare_region(call, &target, &body, &prepared));
    uint64_t hash = prepared.hash;
    add_region_version(call, hash);
    bool is_new = target.handle == TRIGON_NONE;
    if (!is_new && hash == target.hash) {
        call_add_etag(call, &target.layer->item);
        return layers_send_summary(call, &target.layer->item);
    }
    TRY(commit_edit(call, &change, &target, prepared.segment, hash));
    call->response->status = is_new ? 201 : 200;
    return TRIGON_OK;
}

trigon_status layers_delete_region(api_call *call) {
    SCOPED_BY(target_free) region_target target = {0};
    TRY(options_from_query(call, NULL, NULL));
    TRY(read_path(call, &target));
    SCOPED_CHANGE resource_change change = {0};
    TRY(begin_edit(call, &change, &target, true));
    call->response->status = 204;
    return commit_edit(call, &change, &target, NULL, 0);
}
