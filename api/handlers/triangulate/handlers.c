#include "api/handlers/triangulate/handlers.h"
#include "api/handlers/triangulate/request.h"

/* The core's array becomes the reply. */
static trigon_status answer_binary(api_call *call, const mesh_request *request) {
    trigon_context *context = call->context;
    uint32_t *triangles = NULL;
    size_t count = 0;
    if (trigon_delaunay(context, request->input.points, request->input.point_count, &triangles, &count) !=
        TRIGON_OK)
        return mesh_request_blame(context, request);
    SCOPED text_buffer reply = {(char *)triangles, 3 * count * sizeof *triangles, .context = context};
    reply.capacity = reply.size;
    return call_finish(call, MEDIA_BINARY, &reply);
}

trigon_status triangulate_input(api_call *call) {
    SCOPED_BY(mesh_request_free) mesh_request request = {0};
    TRY(mesh_request_read(call, &request));
    stage_timer_enter(API_COMPUTE);
    if (request.binary)
        return answer_binary(call, &request);
    SCOPED_BY(trigon_triangulation_free) trigon_triangulation mesh = {0};
    TRY(mesh_request_run(call->context, &request, &mesh, NULL));
    request.style.legend = &request.regions.legend;
    request.style.mesh = &mesh;
    return export_send(call, request.format, &request.style);
}
