/* Handing a response to libmicrohttpd. Every reply of ours leaves through here. */
#ifndef TRIGON_SERVER_HTTP_REPLY_H
#define TRIGON_SERVER_HTTP_REPLY_H

#include "server/http/request.h"

/* Queues the request's response, whose body is sent from where it lies. MHD_NO closes the connection. */
enum MHD_Result reply_send(http_request *request);

#endif
