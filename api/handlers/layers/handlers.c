#include "api/handlers/layers/handlers.h"
#include "api/catalog/layers/entries.h"
#include "api/catalog/layers/summary.h"
#include "api/catalog/layers/upload.h"
#include "api/catalog/segments/feature.h"
#include "api/formats/geometry/antimeridian.h"
#include "api/formats/geometry/declared_crs.h"
#include "api/formats/geometry/geojson.h"
#include "api/handlers/layers/query_crs.h"
#include "api/handlers/layers/selection.h"
#include "api/handlers/request/body_geometry.h"
#include "api/handlers/request/options.h"

trigon_status layers_find(api_call *call, region_layer **layer) {
    layer_list layers = {0};
    trigon_status status = layer_list_find(call, &layers);
    *layer = *layers.items;
    return status;
}

trigon_status layers_list(api_call *call) {
    return resource_list(call, &layers_kind);
}

trigon_status layers_send_summary(api_call *call, catalog_item *item) {
    stage_timer_enter(API_WRITE);
    SCOPED text_buffer reply = {.context = call->context};
    warning_list warnings;
    warnings.count = warnings.kept = 0;
    call_list_warnings(call, &warnings);
    if (warnings.count == 0 || item->error)
        TRY(resource_write_summary(&layers_kind, item, &reply));
    else
        layer_write_summary((const region_layer *)item, &warnings, &reply);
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

void layers_free_style(feature_style *style) {
    converter_release(&style->converter);
    crs_release(&style->crs);
}

trigon_status layers_read_style(api_call *call, const region_layer *layer, feature_style *style) {
    static const option_row table[] = {{"to_crs", 0, .kind = OPTION_TEXT}, {0}};
    option_value to_crs = {0};
    TRY(options_from_query(call, table, &to_crs));
    TRY(query_crs_from_option(call->context, layer, "to_crs", option_text(&to_crs), &style->crs));
    if (style->crs)
        return query_crs_acquire(call, layer_effective_crs(layer), style->crs, &style->converter);
    style->crs = crs_retain(layer->crs);
    return TRIGON_OK;
}

trigon_status layers_get_regions(api_call *call) {
    SCOPED_LAYER region_layer *layer = NULL;
    TRY(layers_find(call, &layer));
    SCOPED_BY(layers_free_style) feature_style style = {0};
    TRY(layers_read_style(call, layer, &style));
    if (call_is_unmodified(call, &layer->item))
        return TRIGON_OK;
    stage_timer_enter(API_WRITE);
    SCOPED text_buffer reply = {.context = call->context};
    SCOPED layer_cursor cursor = {.layer = layer};
    TRY(layer_cursor_add_all(call->context, &cursor));
    geojson_begin(&reply, NULL, "FeatureCollection");
    TRY(declared_crs_write(style.crs, &reply));
    json_begin_array(&reply, "features");
    for (size_t position = 0; position < layer->region_count; position++) {
        uint32_t handle;
        TRY(layer_cursor_next(call->context, &cursor, &handle));
        region_place place = layer_place(layer, handle);
        json_write_name(&reply, NULL);
        TRY(call_send_if_full(call, &reply));
        TRY(feature_write(place.contents, place.region, (feature_style){.converter = style.converter},
                          &reply));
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
        CRS,
        TO_CRS,
        RADIUS,
        RADIUS_M,
        SLOT_COUNT
    };
    static const option_row table[] = {
        {"id_property", ID_PROPERTY, .kind = OPTION_TEXT},
        {"antimeridian", ANTIMERIDIAN, OPTION_CHOICE, .words = antimeridian_words},
        {"source_layer", SOURCE_LAYER, .kind = OPTION_TEXT},
        {"crs", CRS, .kind = OPTION_TEXT},
        {"to_crs", TO_CRS, .kind = OPTION_TEXT},
        {"radius", RADIUS, .kind = OPTION_TEXT},
        {"radius_m", RADIUS_M, .kind = OPTION_TEXT},
        {0}};
    option_value values[SLOT_COUNT] = {0};
    TRY(options_from_query(call, table, values));
    SCOPED_CRS coordinate_system *crs = NULL;
    SCOPED_CRS coordinate_system *to_crs = NULL;
    TRY(crs_require(call->context, "crs", option_text(&values[CRS]), &crs));
    TRY(crs_require(call->context, "to_crs", option_text(&values[TO_CRS]), &to_crs));
    radius_rule radii;
    TRY(radius_rule_read(call->context, option_text(&values[RADIUS]), option_text(&values[RADIUS_M]),
                         &radii));
    if (!read_only)
        TRY(resource_check(call, &layers_kind));

    SCOPED_LAYER region_layer *layer = NULL;
    bool is_ballpark = false;
    upload_options options = {option_text(&values[ID_PROPERTY]),
                              values[ANTIMERIDIAN].choice == ANTIMERIDIAN_WRAP,
                              read_only ? HOME_FILE_OR_MEMORY : HOME_FILE,
                              crs,
                              to_crs,
                              .is_ballpark = &is_ballpark,
                              .radii = &radii};
    body_file file = {call, option_text(&values[SOURCE_LAYER])};
    stage_timer_enter(API_PARSE);
    TRY(layer_upload(call->context, &call->service->segments, body_read_geometry, &file, options, &layer));
    if (is_ballpark)
        call_warn(call, BALLPARK_CODE, BALLPARK_DETAIL);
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
