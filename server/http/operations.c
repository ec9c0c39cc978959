#include "server/http/operations.h"
#include "server/http/playground.h"

#include <string.h>

extern const api_chunk embedded_openapi;

static void answer_constant(http_request *request, const char *content_type, const api_chunk *body) {
    request->response.status = MHD_HTTP_OK;
    request->response.content_type = content_type;
    request->response.chunks = (api_chunk *)body; /* with no capacity, it is never written or freed */
    request->response.chunk_count = 1;
}

static void answer_health(http_request *request) {
    static const char text[] = "{\"status\":\"ok\"}\n";
    static const api_chunk body = {text, sizeof text - 1};
    answer_constant(request, "application/json", &body);
}

static void answer_readiness(http_request *request) {
    if (atomic_load(&request->server->stage) != SERVER_SERVING)
        api_response_problem(&request->response, PROBLEM_NOT_READY, "the server is shutting down");
    else if (!atomic_load(&request->server->is_loaded))
        api_response_problem(&request->response, PROBLEM_NOT_READY, "the server is loading its layers");
    else
        answer_health(request);
}

static void answer_openapi(http_request *request) {
    answer_constant(request, "application/yaml", &embedded_openapi);
}

/* Made outside the budget, since it is wanted most when that is spent. */
static void answer_metrics(http_request *request) {
    FILE *out = open_memstream((char **)&request->page.data, &request->page.size);
    if (out)
        metrics_write(request->server, out);
    if (out && fclose(out) == 0)
        answer_constant(request, METRICS_MEDIA_TYPE, &request->page);
    else
        api_response_problem(&request->response, PROBLEM_OUT_OF_MEMORY, "no memory is left");
}

static void answer_playground(http_request *request) {
    playground_answer(request->call.path, &request->response);
}

static const struct {
    const char *path; /* a {name} at its end stands for any rest */
    void (*answer)(http_request *request);
} routes[] = {
    {"/healthz", answer_health},  {"/readyz", answer_readiness},
    {"/metrics", answer_metrics}, {"/openapi.yaml", answer_openapi},
    {"/", answer_playground},     {"/playground/{file}", answer_playground},
};

#define ROUTE_COUNT (sizeof routes / sizeof *routes)

static bool takes_path(size_t route, const char *path) {
    size_t fixed = strcspn(routes[route].path, "{");
    return strncmp(path, routes[route].path, fixed) == 0 && !path[fixed] == !routes[route].path[fixed];
}

static bool is_read(const char *method) {
    return strcmp(method, MHD_HTTP_METHOD_GET) == 0 || strcmp(method, MHD_HTTP_METHOD_HEAD) == 0;
}

size_t operations_route_count(void) {
    return ROUTE_COUNT;
}

size_t operations_route_of(const api_request *call) {
    for (size_t i = 0; i < ROUTE_COUNT; i++)
        if (takes_path(i, call->path) && is_read(call->method))
            return i;
    return ROUTE_COUNT;
}

const char *operations_path_at(size_t index) {
    return routes[index].path;
}

bool operations_answer(http_request *request) {
    for (size_t i = 0; i < ROUTE_COUNT; i++) {
        if (!takes_path(i, request->call.path))
            continue;
        if (is_read(request->call.method)) {
            routes[i].answer(request);
        } else {
            api_response_problem(&request->response, PROBLEM_METHOD_NOT_ALLOWED, "%s takes only GET and HEAD",
                                 routes[i].path);
            api_response_add_header(&request->response, MHD_HTTP_HEADER_ALLOW, "GET, HEAD");
        }
        return true;
    }
    return false;
}
