/* What a request leaves behind: its id and timings in the reply, its counts, and a line in the access log. */
#ifndef TRIGON_SERVER_TRACE_H
#define TRIGON_SERVER_TRACE_H

#include "api/api.h"

#include <microhttpd.h>

#define TRACE_ID_DIGITS 32

struct http_request;

typedef struct {
    const char *id; /* the client's, or `made_id` */
    char made_id[TRACE_ID_DIGITS + 1];
    size_t route;
    uint64_t start, waited; /* a reading of uv_hrtime, and the wait for a compute thread */
    bool is_job;
    bool abandoned; /* the client left before its reply */
} request_trace;

/* Routes are numbered through the API's, then the server's own, then one for all other requests. */
size_t trace_route_count(void);
api_route trace_route_at(size_t route);

/* For the request's own loop, in this order. */
void trace_begin(struct http_request *request);
bool trace_add_headers(const struct http_request *request, struct MHD_Response *reply);
void trace_end(struct http_request *request, bool reply_sent);

#endif
