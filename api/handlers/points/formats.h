/* The formats that points come in and answers go out in. Each is defined in the file of its name. */
#ifndef TRIGON_API_POINTS_FORMATS_H
#define TRIGON_API_POINTS_FORMATS_H

#include "api/handlers/points/driver.h"

extern const point_format url_points, json_points, binary_points, csv_points;

/* The format that Content-Type names, or else JSON. */
const point_format *point_format_of_body(const api_call *call);

/* Reads the format's options, and those with the route's own bits, into SLOT_COUNT zeroed values. */
trigon_status point_format_read_options(api_call *call, const point_format *format, unsigned route_bits,
                                        option_value *options);

#endif
