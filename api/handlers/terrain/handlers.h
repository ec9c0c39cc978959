/* Questions about the surface of a stored mesh. */
#ifndef TRIGON_API_TERRAIN_HANDLERS_H
#define TRIGON_API_TERRAIN_HANDLERS_H

#include "api/handlers/request/call.h"

trigon_status terrain_contours(api_call *call);
trigon_status terrain_profile(api_call *call);
trigon_status terrain_volume(api_call *call);

#endif
