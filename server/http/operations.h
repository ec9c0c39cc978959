/* The routes about the server itself, which the API does not see. */
#ifndef TRIGON_SERVER_HTTP_OPERATIONS_H
#define TRIGON_SERVER_HTTP_OPERATIONS_H

#include "server/http/request.h"

/* If the path is one of them, sets the request's response and returns true. Never waits. */
bool operations_answer(http_request *request);

/* These routes are numbered from 0. A request that none takes gets the count. */
size_t operations_route_count(void);
size_t operations_route_of(const api_request *call);
const char *operations_path_at(size_t index);

#endif
