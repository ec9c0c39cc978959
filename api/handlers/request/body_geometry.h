/* A request's whole body as a file of geometry, in any format. */
#ifndef TRIGON_API_REQUEST_BODY_GEOMETRY_H
#define TRIGON_API_REQUEST_BODY_GEOMETRY_H

#include "api/formats/geometry/set.h"
#include "api/handlers/request/call.h"

typedef struct body_file {
    api_call *call;
    const char *source_layer; /* which of the file's layers; or NULL */
} body_file;

/* Appends the regions of a body_file to the set. */
trigon_status body_read_geometry(trigon_context *context, const void *file, geometry_set *set);

#endif
