#include "api/handlers/points/formats.h"

static const point_format *const body_formats[] = {&binary_points, &csv_points, &json_points, NULL};

const point_format *point_format_of_body(const api_call *call) {
    for (const point_format *const *format = body_formats; *format; format++)
        if (call_body_is(call, (*format)->media_type))
            return *format;
    return &json_points;
}

trigon_status point_format_read_options(api_call *call, const point_format *format, unsigned route_bits,
                                        option_value *options) {
    option_row table[POINT_OPTION_ROWS];
    point_options_list(format->option_bit | route_bits, table);
    return format->read_options(call, table, options);
}
