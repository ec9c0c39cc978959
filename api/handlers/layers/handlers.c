#include "api/handlers/layers/handlers.h"
#include "api/base/lane.h"
#include "api/catalog/layers/entries.h"
#include "api/catalog/layers/summary.h"
#include "api/catalog/layers/upload.h"
#include "api/catalog/segments/feature.h"
#include "api/formats/geometry/antimeridian.h"
#include "api/formats/geometry/geojson.h"
#include "api/handlers/layers/selection.h"
#include "api/handlers/request/body_geometry.h"
#include "api/handlers/request/options.h"

/* Labels count as work once they are copied, so the longest is counted ahead. */
trigon_status layers_begin_read(trigon_context *context, const region_layer *layer) {
    if (!layer_is_resident(layer))
        TRY(lane_allow_wait(context));
    return context_spend(context, layer->longest_label / LABEL_BYTES_PER_STEP);
}

trigon_status layers_find(api_call *call, region_layer **layer) {
    catalog_item *item = NULL;
    TRY(resource_find_to_read(call, &layers_kind, &item));
    *layer = (region_layer *)item;
    TRY(resource_check_version(call, item));
    return layers_begin_read(call->context, *layer);
}

trigon_status layers_list(api_call *call) {
    return resource_list(call, &layers_kind);
}

trigon_status layers_send_summary(api_call *call, catalog_item *item) {
    stage_timer_enter(API_WRITE);
    SCOPED text_buffer reply = {.context = call->context};
    TRY(resource_write_summary(&layers_kind, item, &reply));
    text_add(&reply, "\n");
    return call_finish(call, MEDIA_JSON, &reply);
}

trigon_status layers_describe(api_call *call) {
    TRY(options_from_query(call, NULL, NULL));
    SCOPED_LAYER region_layer *layer = NULL;
    trigon_status status = layers_find(call, &layer);
    if (status == REFUSAL_STATUS(PROBLEM_UNAVAILABLE) && !call_header(call, "If-Match") &&
        (layer = (region_layer *)catalog_find(&call->service->layers, call->name)))
        return layers_send_summary(call, &layer->item);
    TRY(status);
    return call_is_unmodified(call, &layer->item) ? TRIGON_OK : layers_send_summary(call, &layer->item);
}

trigon_status layers_get_regions(api_call *call) {
    TRY(options_from_query(call, NULL, NULL));
    SCOPED_LAYER region_layer *layer = NULL;
    TRY(layers_find(call, &layer));
    if (call_is_unmodified(call, &layer->item))
        return TRIGON_OK;
    stage_timer_enter(API_WRITE);
    SCOPED text_buffer reply = {.context = call->context};
    SCOPED layer_cursor cursor = {.layer = layer};
    TRY(layer_cursor_add_all(call->context, &cursor));
    geojson_begin(&reply, NULL, "FeatureCollection");
    json_begin_array(&reply, "features");
    for (size_t position = 0; position < layer->region_count; position++) {
        uint32_t handle;
        TRY(layer_cursor_next(call->context, &cursor, &handle));
        region_place place = layer_place(layer, handle);
        json_write_name(&reply, NULL);
        TRY(call_send_if_full(call, &reply));
        TRY(feature_write(place.contents, place.region, &reply));
    }
    json_end_array(&reply);
    json_end_document(&reply);
    return call_finish(call, MEDIA_GEOJSON, &reply);
}

static trigon_status put_layer(api_call *call, bool read_only) {
    enum {
        ID_PROPERTY,
        ANTIMERIDIAN,
        SOURCE_LAYER,
        SLOT_COUNT
    };
    static const option_row table[] = {
        {"id_property", ID_PROPERTY, .kind = OPTION_TEXT},
        {"antimeridian", ANTIMERIDIAN, OPTION_CHOICE, .words = antimeridian_words},
        {"source_layer", SOURCE_LAYER, .kind = OPTION_TEXT},
        {0}};
    option_value values[SLOT_COUNT] = {0};
    TRY(options_from_query(call, table, values));
    if (!read_only)
        TRY(resource_check(call, &layers_kind));

    SCOPED_LAYER region_layer *layer = NULL;
    upload_options options = {option_text(&values[ID_PROPERTY]),
                              values[ANTIMERIDIAN].choice == ANTIMERIDIAN_WRAP,
                              read_only ? HOME_FILE_OR_MEMORY : HOME_FILE};
    body_file file = {call, option_text(&values[SOURCE_LAYER])};
    stage_timer_enter(API_PARSE);
    TRY(layer_upload(call->context, &call->service->segments, body_read_geometry, &file, options, &layer));
    memcpy(layer->item.name, call->name, sizeof call->name);
    layer->item.read_only = read_only;
    TRY(layers_send_summary(call, &layer->item));
    return resource_store(call, &layers_kind, &layer->item);
}

trigon_status layers_put(api_call *call) {
    return put_layer(call, false);
}

trigon_status layers_put_read_only(api_call *call) {
    return put_layer(call, true);
}

trigon_status layers_delete(api_call *call) {
    return resource_delete(call, &layers_kind);
}
