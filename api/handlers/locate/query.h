/* Locate as an operator: what a request asks, and its answer for a block of points in any format. */
#ifndef TRIGON_API_LOCATE_QUERY_H
#define TRIGON_API_LOCATE_QUERY_H

#include "api/handlers/points/driver.h"

/* Locates the call's points in the layers, which `where` may replace with views, and gives the answers to a
 * sink. */
trigon_status locate_query_run(api_call *call, layer_list *layers, const point_format *format,
                               const format_sink *sink, const option_value *options);

#endif
