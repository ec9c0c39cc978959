/* A request for a mesh, read into what the core takes. */
#ifndef TRIGON_API_TRIANGULATE_REQUEST_H
#define TRIGON_API_TRIANGULATE_REQUEST_H

#include "api/handlers/export/formats.h"
#include "api/handlers/triangulate/input.h"
#include "api/handlers/triangulate/size.h"

/* Starts as zeros. */
typedef struct mesh_request {
    trigon_mesh_input input;     /* borrows from `parts`, or from a binary body */
    trigon_mesh_options options; /* borrows from `field` */
    trigon_mesh_shaping shaping;
    unsigned format;   /* for export_send */
    mesh_export style; /* all but its mesh */
    bool binary;
    mesh_parts parts;
    size_field field;
} mesh_request;

/* Reads and checks the query string and the body. The caller frees the request, even after a failure. */
trigon_status mesh_request_read(api_call *call, mesh_request *request);
void mesh_request_free(mesh_request *request);

/* Points the core's failure to mesh the request at the Feature or point that caused it.
 * Returns its status. */
trigon_status mesh_request_blame(trigon_context *context, const mesh_request *request);

/* Reads a query string that may have `format` and the options of the formats, and nothing else. */
trigon_status mesh_style_read(api_call *call, unsigned *format, mesh_export *style);

#endif
