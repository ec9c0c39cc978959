#include "api/handlers/locate/handlers.h"
#include "api/handlers/layers/handlers.h"
#include "api/handlers/layers/inline.h"
#include "api/handlers/locate/query.h"
#include "api/handlers/points/formats.h"

static trigon_status locate(api_call *call, const region_layer *layer, const point_format *format,
                            const option_value *options) {
    SCOPED_BY(locate_query_free) locate_query query = {0};
    TRY(locate_query_create(call, layer, options, &query));
    point_operator operation = locate_operator(&query);
    return point_job_run(call, format, options, &operation);
}

trigon_status locate_one_point(api_call *call) {
    option_value options[SLOT_COUNT] = {0};
    TRY(point_format_read_options(call, &url_points, 0, options));
    SCOPED_LAYER region_layer *layer = NULL;
    TRY(layers_find(call, &layer));
    return locate(call, layer, &url_points, options);
}

trigon_status locate_in_layer(api_call *call) {
    SCOPED_LAYER region_layer *layer = NULL;
    TRY(layers_find(call, &layer));
    const point_format *format = point_format_of_body(call);
    option_value options[SLOT_COUNT] = {0};
    TRY(point_format_read_options(call, format, 0, options));
    return locate(call, layer, format, options);
}

bool locate_streams_body(const api_request *request) {
    return point_format_of_body(&(api_call){.request = request})->streams;
}

trigon_status locate_in_regions(api_call *call) {
    option_value options[SLOT_COUNT] = {0};
    TRY(point_format_read_options(call, &json_points, FOR_INLINE_REGIONS, options));
    SCOPED_LAYER region_layer *layer = NULL;
    TRY(layer_from_inline(call, options[SLOT_REGIONS].json, options[SLOT_ANTIMERIDIAN].choice, &layer));
    return locate(call, layer, &json_points, options);
}
