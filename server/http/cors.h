/* Lets pages from the origins in --cors-origin call the server. Without the flag, all of this does
 * nothing. */
#ifndef TRIGON_SERVER_HTTP_CORS_H
#define TRIGON_SERVER_HTTP_CORS_H

#include "server/http/request.h"

/* Whether --cors-origin covers the request's Origin. */
bool cors_allows_origin(const http_request *request);
/* Whether a browser is asking leave to make a request. It sends no token when it does. */
bool cors_is_preflight(const http_request *request);
/* If the request is a preflight, sets its response and returns true. */
bool cors_answer(http_request *request);
bool cors_add_headers(const http_request *request, struct MHD_Response *reply);

#endif
