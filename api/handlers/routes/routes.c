/* Every route, and the way from a request to its handler. */
#include "api/base/lane.h"
#include "api/handlers/aggregate/handlers.h"
#include "api/handlers/collide/handlers.h"
#include "api/handlers/decompose/handlers.h"
#include "api/handlers/intersect/handlers.h"
#include "api/handlers/layers/handlers.h"
#include "api/handlers/locate/handlers.h"
#include "api/handlers/meshes/handlers.h"
#include "api/handlers/sample/handlers.h"
#include "api/handlers/terrain/handlers.h"
#include "api/handlers/track/handlers.h"
#include "api/handlers/triangulate/handlers.h"

#include <stdio.h>

enum {
    STREAMS_BODY = 1,   /* it reads the body in bounded memory */
    STREAMS_POINTS = 2, /* it does so if the body is points in a format that streams */
    TAKES_LAYERS = 4,   /* its name may be a list */
};

typedef struct {
    const char *method;
    const char *path; /* `*` stands for a name, and a second for an id */
    api_handler handler;
    unsigned traits;
} route;

static const route routes[] = {
    {"GET", "/v1/layers/*/locate", locate_one_point, TAKES_LAYERS},
    {"POST", "/v1/layers/*/locate", locate_in_layer, TAKES_LAYERS | STREAMS_POINTS},
    {"POST", "/v1/layers/*/aggregate", aggregate_in_layer, TAKES_LAYERS | STREAMS_POINTS},
    {"POST", "/v1/layers/*/track", track_in_layer, 0},
    {"POST", "/v1/locate", locate_in_regions, 0},
    {"POST", "/v1/decompose", decompose_geometry, 0},
    {"POST", "/v1/collide", collide_shapes, 0},
    {"POST", "/v1/layers/*/collide", collide_with_layer, 0},
    {"POST", "/v1/layers/*/intersect", intersect_with_layer, 0},
    {"POST", "/v1/triangulate", triangulate_input, 0},
    {"POST", "/v1/sample", sample_triangles, 0},
    {"GET", "/v1/layers", layers_list, 0},
    {"POST", "/v1/layers", layers_post_temporary, 0},
    {"GET", "/v1/layers/*", layers_describe, 0},
    {"PUT", "/v1/layers/*", layers_put, STREAMS_BODY},
    {"PATCH", "/v1/layers/*", layers_patch, 0},
    {"DELETE", "/v1/layers/*", layers_delete, 0},
    {"GET", "/v1/layers/*/regions", layers_get_regions, 0},
    {"GET", "/v1/layers/*/regions/*", layers_get_region, 0},
    {"PUT", "/v1/layers/*/regions/*", layers_put_region, 0},
    {"DELETE", "/v1/layers/*/regions/*", layers_delete_region, 0},
    {"GET", "/v1/meshes", meshes_list, 0},
    {"GET", "/v1/meshes/*", meshes_get, 0},
    {"PUT", "/v1/meshes/*", meshes_put, 0},
    {"PATCH", "/v1/meshes/*", meshes_patch, 0},
    {"DELETE", "/v1/meshes/*", meshes_delete, 0},
    {"POST", "/v1/meshes/*/sample", meshes_sample, 0},
    {"GET", "/v1/meshes/*/contours", terrain_contours, 0},
    {"POST", "/v1/meshes/*/profile", terrain_profile, 0},
    {"POST", "/v1/meshes/*/volume", terrain_volume, 0},
};

#define ROUTE_COUNT (sizeof routes / sizeof *routes)

/* One slash at the end of the path is ignored. */
static bool path_matches(const char *pattern, const char *path, text_span *name) {
    *name = (text_span){0};
    for (; *pattern; pattern++) {
        if (*pattern == '*' && *path) {
            size_t size = strcspn(path, "/");
            *name = name->data ? *name : (text_span){path, size};
            path += size;
        } else if (*pattern != *path++) {
            return false;
        }
    }
    return path[*path == '/'] == '\0';
}

static const route *find_route(const api_request *request, text_span *name) {
    const char *method = strcmp(request->method, "HEAD") == 0 ? "GET" : request->method;
    for (size_t index = 0; index < ROUTE_COUNT; index++)
        if (strcmp(routes[index].method, method) == 0 &&
            path_matches(routes[index].path, request->path, name))
            return &routes[index];
    return NULL;
}

size_t api_route_count(void) {
    return ROUTE_COUNT;
}

size_t api_route_of(const api_request *request) {
    text_span name;
    const route *found = find_route(request, &name);
    return found ? (size_t)(found - routes) : ROUTE_COUNT;
}

api_route api_route_at(size_t index) {
    api_route named = {.method = routes[index].method};
    char *out = named.path;
    for (const char *at = routes[index].path, *placeholder = "{name}"; *at; at++) {
        if (*at == '*') {
            out = stpcpy(out, placeholder);
            placeholder = "{id}";
        } else {
            *out++ = *at;
        }
    }
    return named;
}

static void refuse_route(const api_request *request, api_response *response) {
    char allowed[64] = "";
    for (size_t index = 0; index < ROUTE_COUNT; index++) {
        text_span name;
        const char *method = routes[index].method;
        size_t used = strlen(allowed);
        if (path_matches(routes[index].path, request->path, &name))
            (void)snprintf(allowed + used, sizeof allowed - used, "%s%s", used ? ", " : "",
                           strcmp(method, "GET") == 0 ? "GET, HEAD" : method);
    }
    if (!*allowed) {
        api_response_problem(response, PROBLEM_NOT_FOUND,
                             "nothing is at %.200s; /openapi.yaml lists the routes", request->path);
        return;
    }
    api_response_problem(response, PROBLEM_METHOD_NOT_ALLOWED, "this route takes %s; not %.20s", allowed,
                         request->method);
    api_response_add_header(response, "Allow", allowed);
}

static void run(api_call *call, api_handler handler, text_span name) {
    stage_timer timer;
    stage_timer_start(&timer, &call->response->usage, API_PARSE);
    trigon_status status = name.data ? call_set_name(call, name) : TRIGON_OK;
    if (status == TRIGON_OK)
        status = handler(call);
    /* Prepared triangles only save time, so they give way to a request that needs their room. */
    if (status == TRIGON_NO_MEMORY && api_count_cache(call->service).triangle_bytes > 0) {
        cache_clear(call->service->cache);
        api_response_free(call->response);
        call->response->usage.points = 0;
        status = handler(call);
    }
    if (status == TRIGON_NO_MEMORY)
        cache_clear(call->service->cache); /* so that a retry has all the room there is */
    if (status == TRIGON_OK)
        call_add_warnings_header(call);
    else
        call_report_failure(call);
    stage_timer_stop(&timer);
}

bool api_request_streams_body(const api_request *request) {
    text_span name;
    const route *found = find_route(request, &name);
    return found &&
           (found->traits & STREAMS_BODY || (found->traits & STREAMS_POINTS && locate_streams_body(request)));
}

void api_handle(api_service *service, trigon_context *context, const api_request *request,
                api_response *response) {
    text_span name;
    const route *found = find_route(request, &name);
    api_call call = {.service = service, .context = context, .request = request, .response = response};
    if (found && found->traits & TAKES_LAYERS) {
        call.names = name;
        name = (text_span){0};
    }
    if (found)
        run(&call, found->handler, name);
    else
        refuse_route(request, response);
}

api_verdict api_try(api_service *service, const api_request *request, api_response *response) {
    trigon_context context = {.options = {.budget = service->settings.budget, .work_limit = LANE_TRY_STEPS},
                              .root = &context,
                              .work = request->body_size / LANE_BODY_BYTES_PER_STEP};
    if (context.work > LANE_TRY_STEPS)
        return API_IS_LONG;
    request_lane lane = {0};
    lane_start(&lane, &context);
    api_handle(service, &context, request, response);
    lane_stop();
    if (!lane.would_wait && context.work <= LANE_TRY_STEPS)
        return API_ANSWERED;
    api_response_free(response);
    response->usage.points = 0;
    return lane.would_wait ? API_WAITS : API_IS_LONG;
}

void api_load_layer(api_service *service, trigon_context *context, const char *name, const char *body,
                    size_t body_size, api_response *response) {
    api_request request = {.method = "PUT", .path = "", .body = body, .body_size = body_size};
    api_load_layer_from(service, context, name, &request, response);
}

void api_load_layer_from(api_service *service, trigon_context *context, const char *name,
                         const api_request *request, api_response *response) {
    api_call call = {.service = service, .context = context, .request = request, .response = response};
    run(&call, layers_put_read_only, text_of(name));
}
