/* /v1/triangulate: Delaunay triangles and quality meshes. */
#ifndef TRIGON_API_TRIANGULATE_HANDLERS_H
#define TRIGON_API_TRIANGULATE_HANDLERS_H

#include "api/handlers/request/call.h"

trigon_status triangulate_input(api_call *call);

#endif
