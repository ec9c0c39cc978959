/* Locate as an operator: what a request asks, and its answer for a block of points in any format. */
#ifndef TRIGON_API_LOCATE_QUERY_H
#define TRIGON_API_LOCATE_QUERY_H

#include "api/handlers/points/driver.h"

/* Starts as zeros. Once made, threads may share it. */
typedef struct locate_query {
    answer_form form;
    trigon_locate_options options;
    trigon_nearest_options nearest;
} locate_query;

/* Borrows the layer and the options. Free the query even if this fails. */
trigon_status locate_query_create(api_call *call, const region_layer *layer, const option_value *options,
                                  locate_query *query);
void locate_query_free(locate_query *query);

/* Borrows the query. */
point_operator locate_operator(const locate_query *query);

#endif
