#include "api/handlers/request/body_geometry.h"
#include "api/formats/geometry/reader.h"

trigon_status body_read_geometry(trigon_context *context, const void *file, geometry_set *set) {
    const api_request *request = ((const body_file *)file)->call->request;
    return geometry_read_document(context, (text_span){request->body, request->body_size}, set);
}
