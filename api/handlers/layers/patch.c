/* PATCH /v1/layers/{name}: many puts and deletes as one change. */
#include "api/formats/geometry/reader.h"
#include "api/formats/json/values.h"
#include "api/handlers/layers/edits.h"
#include "api/handlers/layers/handlers.h"
#include "api/handlers/request/options.h"
#include "core/space/box.h"

static trigon_status add_edit(trigon_context *context, edit_request *request, region_edit edit) {
    if (!id_is_allowed(edit.id)) {
        json_scanner scanner = json_scan(context, edit.id.data);
        return json_refuse(&scanner, "a string or a number as an id");
    }
    json_word name;
    TRY(id_read_name(context, edit.id, &name));
    return edits_add(context, request, name.text, edit);
}

static trigon_status add_put(trigon_context *context, const geometry_set *set, void *data) {
    edit_request *request = data;
    const geometry_feature *feature = set->features.items;
    if (!feature->id.data)
        return REFUSE(context, PROBLEM_UNUSABLE, feature->at, "each of `put` must be a Feature with an `id`");
    request->own_declarations += feature->declarations;
    if (!request->undeclared && feature->declarations == 0)
        request->undeclared = feature->at;
    request->box = box_union(request->box, geometry_set_extent(set));
    return add_edit(context, request, (region_edit){.id = feature->id, .at = feature->at});
}

static trigon_status read_features(json_scanner *scanner, void *set) {
    return json_peek(scanner) == '{' ? geometry_read(scanner, set) : json_refuse(scanner, "a Feature");
}

/* A FeatureCollection, or one Feature, may stand for the array. */
static trigon_status read_puts(json_scanner *scanner, void *set) {
    return json_peek(scanner) == '{' ? read_features(scanner, set)
                                     : json_read_each(scanner, "an array of Features", read_features, set);
}

static trigon_status read_delete(json_scanner *scanner, void *request) {
    text_span id;
    TRY(json_skip(scanner, &id));
    return add_edit(scanner->context, request, (region_edit){.deletes = true, .id = id, .at = id.data});
}

static trigon_status read_deletes(json_scanner *scanner, void *request) {
    return json_read_each(scanner, "an array of ids", read_delete, request);
}

trigon_status layers_patch(api_call *call) {
    enum {
        PUT,
        DELETE,
        CRS,
        RADIUS,
        RADIUS_M,
        SLOT_COUNT
    };
    static const option_row table[] = {{"put", PUT, OPTION_STREAM, .read = read_puts},
                                       {"delete", DELETE, OPTION_STREAM, .read = read_deletes},
                                       {"crs", CRS, .kind = OPTION_TEXT},
                                       {"radius", RADIUS, .kind = OPTION_TEXT},
                                       {"radius_m", RADIUS_M, .kind = OPTION_TEXT},
                                       {0}};
    SCOPED_EDITS edit_request request = {.box = BOX_EMPTY};
    SCOPED_BY(geometry_set_free) geometry_set set = {.consume = add_put, .consumer_data = &request};
    option_value options[SLOT_COUNT] = {[PUT].target = &set, [DELETE].target = &request};
    TRY(options_from_request(call, table, options));
    request.crs = option_text(&options[CRS]);
    request.declared = &set;
    TRY(radius_rule_read(call->context, option_text(&options[RADIUS]), option_text(&options[RADIUS_M]),
                         &request.radii));
    TRY(edits_prepare_ahead(call, &request));

    SCOPED_CHANGE resource_change change = {0};
    catalog_item *item = NULL;
    TRY(resource_begin_write(call, &layers_kind, &change));
    TRY(resource_find(call, &layers_kind, &item));
    SCOPED_LAYER region_layer *layer = (region_layer *)item;
    TRY(edits_prepare(call, layer, &request));
    return edits_commit(call, &change, layer, &request, true);
}
