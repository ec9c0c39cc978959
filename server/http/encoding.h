/* Content-Encoding and Accept-Encoding: which bodies and replies are gzip. */
#ifndef TRIGON_SERVER_HTTP_ENCODING_H
#define TRIGON_SERVER_HTTP_ENCODING_H

#include "server/http/request.h"

/* Notes whether the whole body is gzip. If it cannot be read, sets the response and returns false. */
bool encoding_check_body(http_request *request);
/* Inflates the body if it is gzip, or sets the response and returns false. Not for a loop. */
bool encoding_inflate_body(http_request *request);

/* The size of the response's body if it is to be compressed, or else 0. */
size_t encoding_bytes_to_deflate(const http_request *request);
/* Compresses the response's body if it is to be. Short of time or memory, leaves it as it is. */
void encoding_deflate_reply(http_request *request, trigon_context *context);

bool encoding_add_headers(const http_request *request, struct MHD_Response *reply);

#endif
