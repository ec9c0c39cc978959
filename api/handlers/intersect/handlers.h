/* How much of each feature lies in each of a layer's regions. */
#ifndef TRIGON_API_INTERSECT_HANDLERS_H
#define TRIGON_API_INTERSECT_HANDLERS_H

#include "api/handlers/request/call.h"

trigon_status intersect_with_layer(api_call *call);

#endif
