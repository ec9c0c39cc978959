#include "server/http/cors.h"

#include <string.h>
#include <strings.h>

#define EXPOSED_HEADERS                                                                                      \
    "Accept-Encoding, Allow, Column-Prefix, Content-Encoding, Coordinate-Columns, ETag, Layer-Version, "     \
    "Region-Version, Points-Unmatched, Retry-After, Rows-Skipped, Server-Timing, Trigon-Warnings, Vary, "    \
    "WWW-Authenticate, "                                                                                     \
    "X-Request-Id"

static const api_pair preflight_headers[] = {
    {"Access-Control-Allow-Methods", "GET, HEAD, POST, PUT, PATCH, DELETE"},
    {"Access-Control-Allow-Headers", "Authorization, *"}, /* the wildcard covers all the others */
    {"Access-Control-Max-Age", "7200"},
};

/* What to put in Access-Control-Allow-Origin, or NULL. */
static const char *allowed_origin(const http_request *request) {
    const origin_list *origins = &request->server->settings->cors_origins;
    if (origins->any)
        return "*";
    const char *origin = request_header(request, MHD_HTTP_HEADER_ORIGIN);
    for (size_t i = 0; origin && i < origins->count; i++)
        if (strcasecmp(origin, origins->items[i]) == 0)
            return origin;
    return NULL;
}

bool cors_allows_origin(const http_request *request) {
    return allowed_origin(request) != NULL;
}

static bool is_enabled(const http_request *request) {
    const origin_list *origins = &request->server->settings->cors_origins;
    return origins->any || origins->count;
}

bool cors_is_preflight(const http_request *request) {
    return is_enabled(request) && strcmp(request->call.method, MHD_HTTP_METHOD_OPTIONS) == 0 &&
           request_header(request, MHD_HTTP_HEADER_ORIGIN) &&
           request_header(request, "Access-Control-Request-Method");
}

bool cors_answer(http_request *request) {
    if (!cors_is_preflight(request))
        return false;
    if (!allowed_origin(request)) {
        api_response_problem(&request->response, PROBLEM_FORBIDDEN,
                             "the origin `%.200s` is not in the server's --cors-origin",
                             request_header(request, MHD_HTTP_HEADER_ORIGIN));
        return true;
    }
    request->response.status = MHD_HTTP_NO_CONTENT;
    for (size_t i = 0; i < sizeof preflight_headers / sizeof *preflight_headers; i++)
        api_response_add_header(&request->response, preflight_headers[i].name, preflight_headers[i].value);
    return true;
}

bool cors_add_headers(const http_request *request, struct MHD_Response *reply) {
    if (!is_enabled(request))
        return true;
    if (!request->server->settings->cors_origins.any &&
        !MHD_add_response_header(reply, MHD_HTTP_HEADER_VARY, MHD_HTTP_HEADER_ORIGIN))
        return false;
    const char *origin = allowed_origin(request);
    return !origin || (MHD_add_response_header(reply, "Access-Control-Allow-Origin", origin) &&
                       MHD_add_response_header(reply, "Access-Control-Expose-Headers", EXPOSED_HEADERS) &&
                       MHD_add_response_header(reply, "Timing-Allow-Origin", origin));
}
