/* The route that samples a request's own triangles. */
#ifndef TRIGON_API_SAMPLE_HANDLERS_H
#define TRIGON_API_SAMPLE_HANDLERS_H

#include "api/handlers/request/call.h"

trigon_status sample_triangles(api_call *call);

#endif
