/* Which shapes meet each other, or a layer's regions. */
#ifndef TRIGON_API_COLLIDE_HANDLERS_H
#define TRIGON_API_COLLIDE_HANDLERS_H

#include "api/handlers/request/call.h"

trigon_status collide_shapes(api_call *call);
trigon_status collide_with_layer(api_call *call);

#endif
