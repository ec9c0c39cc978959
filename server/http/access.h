/* Who may read and who may write. */
#ifndef TRIGON_SERVER_HTTP_ACCESS_H
#define TRIGON_SERVER_HTTP_ACCESS_H

#include "server/http/request.h"

/* Judges a request by its headers. If it is refused, sets its response and returns false. */
bool access_check(http_request *request);

/* For the log: "open", "token" or "refused". */
const char *access_describe_reads(const server_state *server);
const char *access_describe_writes(const server_state *server);

#endif
