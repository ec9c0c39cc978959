/* Telling a request that can never fit in memory from one that lost to other requests. */
#ifndef TRIGON_SERVER_HTTP_SHORTAGE_H
#define TRIGON_SERVER_HTTP_SHORTAGE_H

#include "server/http/request.h"

/* Between these two, what the request's context allocates is counted as the request's own. */
void shortage_open_account(http_request *request);
void shortage_close_account(http_request *request);

/* If the request ran out of memory, and would have with no other under way, replaces its problem with one
 * that says how much it needs and has no Retry-After. */
void shortage_explain(http_request *request);

#endif
