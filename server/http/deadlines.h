/* libmicrohttpd's own timeout counts only idleness, and it does not notice a client leaving while a job runs,
 * so each loop sweeps its connections for both. */
#ifndef TRIGON_SERVER_HTTP_DEADLINES_H
#define TRIGON_SERVER_HTTP_DEADLINES_H

#include "server/http/connection.h"

/* Cancels the job, or closes the connection, wherever time is up or the client has left. */
void connections_sweep(http_loop *loop);

#endif
