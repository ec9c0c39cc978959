/* /v1/layers/{name}/aggregate: counts and sums of points by region. */
#ifndef TRIGON_API_AGGREGATE_HANDLERS_H
#define TRIGON_API_AGGREGATE_HANDLERS_H

#include "api/handlers/request/call.h"

trigon_status aggregate_in_layer(api_call *call);

#endif
