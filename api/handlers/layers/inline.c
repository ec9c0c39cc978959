#include "api/handlers/layers/inline.h"
#include "api/catalog/layers/upload.h"
#include "api/formats/geometry/reader.h"

typedef struct {
    cache_key key;
    segment_manager *manager;
    bool wraps;
} layer_order;

static trigon_status read_value(trigon_context *context, const void *value, geometry_set *set) {
    json_scanner scanner = json_scan(context, value);
    return geometry_read(&scanner, set);
}

static trigon_status prepare(trigon_context *context, const void *data, shared_object **object) {
    const layer_order *order = data;
    region_layer *layer = NULL;
    TRY(layer_upload(
        context, order->manager, read_value, order->key.content.data,
        (upload_options){
            .wraps = order->wraps, .home = HOME_MEMORY, .is_for_points = true, .radii = &(radius_rule){0}},
        &layer));
    catalog_item_stamp(&layer->item, order->key.hash);
    *object = &layer->item.shared;
    return TRIGON_OK;
}

trigon_status layer_from_inline(api_call *call, text_span regions, antimeridian_rule antimeridian,
                                region_layer **layer) {
    bool wraps = antimeridian == ANTIMERIDIAN_WRAP;
    layer_order order = {cache_key_of(text_of(wraps ? "wrapped regions" : "regions"), regions),
                         &call->service->segments, wraps};
    shared_object *object;
    TRY(cache_obtain(call->service->cache, call->context, &order.key, prepare, &order, &object));
    *layer = (region_layer *)object;
    return TRIGON_OK;
}
