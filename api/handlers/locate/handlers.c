#include "api/handlers/locate/handlers.h"
#include "api/handlers/layers/inline.h"
#include "api/handlers/locate/query.h"
#include "api/handlers/points/formats.h"

trigon_status locate_one_point(api_call *call) {
    option_value options[SLOT_COUNT] = {0};
    TRY(point_format_read_options(call, &url_points, 0, options));
    SCOPED_LAYERS layer_list layers = {0};
    TRY(layer_list_find(call, &layers));
    return locate_query_run(call, &layers, &url_points, &url_points.sink, options);
}

trigon_status locate_in_layer(api_call *call) {
    SCOPED_LAYERS layer_list layers = {0};
    TRY(layer_list_find(call, &layers));
    const point_format *format = point_format_of_body(call);
    option_value options[SLOT_COUNT] = {0};
    TRY(point_format_read_options(call, format, 0, options));
    return locate_query_run(call, &layers, format, &format->sink, options);
}

bool locate_streams_body(const api_request *request) {
    return point_format_of_body(&(api_call){.request = request})->streams;
}

trigon_status locate_in_regions(api_call *call) {
    option_value options[SLOT_COUNT] = {0};
    TRY(point_format_read_options(call, &json_points, FOR_INLINE_REGIONS, options));
    SCOPED_LAYERS layer_list layers = {.count = 1};
    TRY(layer_from_inline(call, options[SLOT_REGIONS].json, options[SLOT_ANTIMERIDIAN].choice, layers.items));
    return locate_query_run(call, &layers, &json_points, &json_points.sink, options);
}
