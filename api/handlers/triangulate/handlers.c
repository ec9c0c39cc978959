#include "api/handlers/triangulate/handlers.h"
#include "api/handlers/triangulate/request.h"
#include "trigon/mesh.h"

/* A binary body gets a binary reply, unless it asks for a format. Only triangles fit in that reply. */
static trigon_status choose_reply(const api_call *call, bool *is_binary) {
    const char *other = NULL;
    for (size_t index = 0; index < call->request->query_count; index++) {
        const char *name = call->request->query[index].name;
        *is_binary &= strcmp(name, "format") != 0;
        if (*name && strcmp(name, "dimensions") != 0)
            other = name;
    }
    if (*is_binary && other)
        return REFUSE(call->context, PROBLEM_UNKNOWN_OPTION, NULL,
                      "a binary reply holds only Delaunay triangles; add `format=json` to use `%.60s`",
                      other);
    return TRIGON_OK;
}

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
    bool is_binary = request.binary;
    TRY(choose_reply(call, &is_binary));
    stage_timer_enter(API_COMPUTE);
    if (is_binary)
        return answer_binary(call, &request);
    SCOPED_BY(trigon_triangulation_free) trigon_triangulation mesh = {0};
    if (trigon_mesh_plan_shaped(call->context, &request.input, &request.options, &request.shaping, &mesh,
                                NULL) != TRIGON_OK)
        return mesh_request_blame(call->context, &request);
    request.style.mesh = &mesh;
    return export_send(call, request.format, &request.style);
}
