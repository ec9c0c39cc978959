/* What a request leaves behind: its id and timings in the reply, its counts, and a line in the access log. */
#ifndef TRIGON_SERVER_HTTP_TRACE_H
#define TRIGON_SERVER_HTTP_TRACE_H

#include "server/http/request.h"

/* Routes are numbered through the API's, then the server's own, then one for all other requests. */
size_t trace_route_count(void);
api_route trace_route_at(size_t route);

/* For the request's own loop, in this order. */
void trace_begin(http_request *request);
bool trace_add_headers(const http_request *request, struct MHD_Response *reply);
void trace_end(http_request *request, bool reply_sent);

#endif
