/* Which region holds each point. */
#ifndef TRIGON_API_LOCATE_HANDLERS_H
#define TRIGON_API_LOCATE_HANDLERS_H

#include "api/handlers/request/call.h"

trigon_status locate_one_point(api_call *call);
trigon_status locate_in_layer(api_call *call);
trigon_status locate_in_regions(api_call *call);

/* Whether locate_in_layer reads this request's body in bounded memory. */
bool locate_streams_body(const api_request *request);

#endif
