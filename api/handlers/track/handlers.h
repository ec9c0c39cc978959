#ifndef TRIGON_API_TRACK_HANDLERS_H
#define TRIGON_API_TRACK_HANDLERS_H

#include "api/handlers/request/call.h"

trigon_status track_in_layer(api_call *call);

#endif
