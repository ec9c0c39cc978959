#include "server/http/request.h"

#include <string.h>

const char *request_header(const http_request *request, const char *name) {
    return MHD_lookup_connection_value(request->connection->handle, MHD_HEADER_KIND, name);
}

bool request_is_for_api(const http_request *request) {
    return strncmp(request->call.path, "/v1/", 4) == 0;
}
