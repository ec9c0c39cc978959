/* Starts and runs an event loop's thread and its libmicrohttpd daemon. */
#ifndef TRIGON_SERVER_HTTP_DAEMON_H
#define TRIGON_SERVER_HTTP_DAEMON_H

#include "server/http/loop.h"

/* Starts accepting from a copy of `listener`. Once the loop has drained it sets `ended` and sends
 * `on_end`. */
bool loop_start(http_loop *loop, server_state *server, size_t index, int listener, size_t connection_limit,
                uv_async_t *on_end);
/* Tells the loop, from any thread, that the layers are loaded or the server's stage has advanced. */
void loop_notify(http_loop *loop);
/* Waits for the loop to end, and frees what it holds. */
void loop_join(http_loop *loop);

#endif
