/* /v1/decompose: regions cut into convex pieces. */
#ifndef TRIGON_API_DECOMPOSE_HANDLERS_H
#define TRIGON_API_DECOMPOSE_HANDLERS_H

#include "api/handlers/request/call.h"

trigon_status decompose_geometry(api_call *call);

#endif
