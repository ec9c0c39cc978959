/* The checks that a request passes before its body is read. One that fails sets the request's response. */
#ifndef TRIGON_SERVER_HTTP_ADMISSION_H
#define TRIGON_SERVER_HTTP_ADMISSION_H

#include "server/http/request.h"

/* Judges the headers, and notes the size of body that they announce and its limit. */
bool admission_check(http_request *request);
/* Holds a body's size, announced or received so far, against its limit. */
bool admission_check_size(http_request *request, size_t size);

#endif
