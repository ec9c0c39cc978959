/* /v1/layers/{name}/regions/{id}: one region of a layer. */
#include "api/catalog/layers/ids.h"
#include "api/catalog/segments/feature.h"
#include "api/handlers/layers/download.h"
#include "api/handlers/layers/edits.h"
#include "api/handlers/layers/handlers.h"
#include "api/handlers/request/body_geometry.h"
#include "api/handlers/request/options.h"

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
    TRY(layer_begin_read(call->context, target->layer));
    TRY(ids_find(call->context, target->layer, text_of(target->id), &target->handle));
    if (target->handle != TRIGON_NONE) {
        region_place place = layer_place(target->layer, target->handle);
        SCOPED text_buffer scratch = {.context = call->context};
        TRY(feature_hash(place.contents, place.region, &scratch, &target->hash));
    }
    TRY(check_version(call, target));
    if (must_exist && target->handle == TRIGON_NONE)
        return edits_refuse_unknown(call, text_of(target->id), NULL);
    return TRIGON_OK;
}

trigon_status layers_get_region(api_call *call) {
    SCOPED_BY(target_free) region_target target = {0};
    catalog_item *item = NULL;
    TRY(read_path(call, &target));
    TRY(resource_find_to_read(call, &layers_kind, &item));
    TRY(find_target(call, item, &target, true));
    add_region_version(call, target.hash);
    return download_region(call, target.layer, target.handle, text_of(target.id));
}

static trigon_status check_body(trigon_context *context, const geometry_set *set, const char *id) {
    if (set->features.count != 1)
        return REFUSE(context, PROBLEM_UNUSABLE, NULL,
                      "a region is one Feature or geometry, and the body has %zu Features",
                      set->features.count);
    text_span own = set->features.items->id;
    if (!own.data)
        return TRIGON_OK;
    json_word name;
    TRY(id_read_name(context, own, &name));
    if (!id_is_allowed(own) || !text_is(name.text, id))
        return REFUSE(context, PROBLEM_UNUSABLE, own.data,
                      "the Feature's id is %.*s, but the path names `%.60s`", TEXT_QUOTED(own), id);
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
        RADIUS,
        RADIUS_M,
        X_COLUMN,
        Y_COLUMN,
        DECIMAL,
        SLOT_COUNT
    };
    static const option_row table[] = {{"crs", CRS, .kind = OPTION_TEXT},
                                       {"source_layer", SOURCE_LAYER, .kind = OPTION_TEXT},
                                       {"radius", RADIUS, .kind = OPTION_TEXT},
                                       {"radius_m", RADIUS_M, .kind = OPTION_TEXT},
                                       {"x_column", X_COLUMN, .kind = OPTION_TEXT},
                                       {"y_column", Y_COLUMN, .kind = OPTION_TEXT},
                                       {"decimal", DECIMAL, OPTION_CHOICE, .words = decimal_words},
                                       {0}};
    option_value options[SLOT_COUNT] = {0};
    TRY(options_from_query(call, table, options));
    SCOPED_BY(geometry_set_free) geometry_set set = {.keeps_heights = true};
    TRY(read_path(call, &target));
    body_file file = {call, option_text(&options[SOURCE_LAYER]),
                      body_csv_hints(&options[X_COLUMN], &options[Y_COLUMN], &options[DECIMAL])};
    TRY(layers_find_values(call, option_text(&options[CRS]), &file.csv.values));
    TRY(body_read_geometry(call->context, &file, &set));
    SCOPED_EDITS edit_request request = {
        .crs = option_text(&options[CRS]), .declared = &set, .box = geometry_set_extent(&set)};
    TRY(radius_rule_read(call->context, option_text(&options[RADIUS]), option_text(&options[RADIUS_M]),
                         &request.radii));
    /* A missing layer or a failed condition is reported ahead of a body that does not suit. */
    trigon_status suits = check_body(call->context, &set, target.id);
    api_error error = api_error_get(call->context);
    if (suits == TRIGON_OK) {
        TRY(edits_add(call->context, &request, text_of(target.id),
                      (region_edit){.id = set.features.items->id, .set = &set}));
        TRY(edits_prepare_ahead(call, &request));
    }
    SCOPED_CHANGE resource_change change = {0};
    TRY(begin_edit(call, &change, &target, false));
    if (suits != TRIGON_OK)
        return api_error_set(call->context, &error);
    TRY(edits_prepare(call, target.layer, &request));
    add_region_version(call, *request.prepared.hashes.items);
    TRY(edits_commit(call, &change, target.layer, &request, true));
    call->response->status = target.handle == TRIGON_NONE ? 201 : 200;
    return TRIGON_OK;
}

trigon_status layers_delete_region(api_call *call) {
    SCOPED_BY(target_free) region_target target = {0};
    TRY(options_from_query(call, NULL, NULL));
    TRY(read_path(call, &target));
    SCOPED_CHANGE resource_change change = {0};
    TRY(begin_edit(call, &change, &target, true));
    SCOPED_EDITS edit_request request = {0};
    TRY(edits_add(call->context, &request, text_of(target.id), (region_edit){.deletes = true}));
    TRY(edits_prepare(call, target.layer, &request));
    call->response->status = 204;
    return edits_commit(call, &change, target.layer, &request, false);
}
