#include "api/handlers/layers/handlers.h"
#include "api/catalog/layers/entries.h"
#include "api/catalog/layers/summary.h"
#include "api/catalog/layers/upload.h"
#include "api/catalog/objects/temporary.h"
#include "api/formats/geometry/antimeridian.h"
#include "api/formats/import/signatures.h"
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

static value_kind values_of(const coordinate_system *crs) {
    return !crs ? VALUES_UNKNOWN : crs->kind == CRS_DEGREES ? VALUES_DEGREES : VALUES_NOT_DEGREES;
}

trigon_status layers_find_values(api_call *call, const char *crs_text, value_kind *values) {
    SCOPED_CRS coordinate_system *crs = NULL;
    TRY(crs_require(call->context, "crs", crs_text, &crs));
    *values = values_of(crs);
    catalog_item *item = NULL;
    if (!crs && *signature_skip_lead((text_span){call->request->body, call->request->body_size}) != '{' &&
        resource_find(call, &layers_kind, &item) == TRIGON_OK &&
        crs_kind_of(layer_effective_crs((region_layer *)item)) != CRS_DEGREES)
        *values = VALUES_NOT_DEGREES;
    shared_release((shared_object *)item);
    return TRIGON_OK;
}

trigon_status layers_list(api_call *call) {
    return resource_list(call, &layers_kind);
}

trigon_status layers_send_summary(api_call *call, catalog_item *item) {
    stage_timer_enter(API_WRITE);
    SCOPED text_buffer reply = {.context = call->context};
    warning_list warnings;
    warning_list_start(&warnings);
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

/* Makes a layer with no name from the body. Only one that is to be stored must go to files. */
static trigon_status read_layer(api_call *call, segment_home home, region_layer **layer) {
    enum {
        ID_PROPERTY,
        ANTIMERIDIAN,
        SOURCE_LAYER,
        CRS,
        TO_CRS,
        RADIUS,
        RADIUS_M,
        X_COLUMN,
        Y_COLUMN,
        DECIMAL,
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
        {"x_column", X_COLUMN, .kind = OPTION_TEXT},
        {"y_column", Y_COLUMN, .kind = OPTION_TEXT},
        {"decimal", DECIMAL, OPTION_CHOICE, .words = decimal_words},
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
    if (home == HOME_FILE)
        TRY(resource_check(call, &layers_kind));

    bool is_ballpark = false;
    upload_options options = {option_text(&values[ID_PROPERTY]),
                              values[ANTIMERIDIAN].choice == ANTIMERIDIAN_WRAP,
                              home,
                              .crs = crs,
                              .to_crs = to_crs,
                              .is_ballpark = &is_ballpark,
                              .radii = &radii};
    body_file file = {call, option_text(&values[SOURCE_LAYER]),
                      body_csv_hints(&values[X_COLUMN], &values[Y_COLUMN], &values[DECIMAL])};
    file.csv.values = values_of(crs);
    stage_timer_enter(API_PARSE);
    TRY(layer_upload(call->context, &call->service->segments, body_read_geometry, &file, options, layer));
    if (is_ballpark)
        call_warn(call, BALLPARK_CODE, BALLPARK_DETAIL);
    return TRIGON_OK;
}

static trigon_status put_layer(api_call *call, bool read_only) {
    SCOPED_LAYER region_layer *layer = NULL;
    TRY(read_layer(call, read_only ? HOME_FILE_OR_MEMORY : HOME_FILE, &layer));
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

/* All but the body that decides how it is read. */
static void write_reading_options(const api_call *call, text_buffer *out) {
    const api_request *request = call->request;
    for (const api_pair *pair = request->query; pair < request->query + request->query_count; pair++) {
        text_add(out, pair->name);
        text_add(out, "=");
        text_add(out, pair->value ? pair->value : "");
        text_add(out, "&");
    }
    text_add(out, "\n");
    text_add(out, call_body_is(call, MEDIA_CSV) ? call_header(call, "Content-Type") : "");
}

trigon_status layers_post_temporary(api_call *call) {
    SCOPED_LAYER region_layer *layer = NULL;
    TRY(read_layer(call, HOME_MEMORY, &layer));
    SCOPED text_buffer options = {.context = call->context};
    write_reading_options(call, &options);
    TRY(options.status);
    TRY(temporary_set_name(call->context, &layer->item, (text_span){options.data, options.size},
                           (text_span){call->request->body, call->request->body_size}));
    call_add_etag(call, &layer->item);
    TRY(layers_send_summary(call, &layer->item));
    return temporary_keep(call->service->cache, call->context, layers_kind.singular, &layer->item);
}

trigon_status layers_delete(api_call *call) {
    return resource_delete(call, &layers_kind);
}
