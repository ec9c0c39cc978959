/* Closing a socket with unread input resets it, and a client that is still sending then never sees the reply.
 * So after an early refusal the rest of the input is thrown away for a while first. */
#ifndef TRIGON_SERVER_HTTP_LINGER_H
#define TRIGON_SERVER_HTTP_LINGER_H

#include "server/http/loop.h"

/* Keeps a copy of `socket` until the client closes or a few seconds pass, if the loop has room for it. */
void linger_start(http_loop *loop, int socket);

#endif
