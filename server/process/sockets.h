/* The two sockets that --host and --port describe: the server's, and the health check's. */
#ifndef TRIGON_SERVER_PROCESS_SOCKETS_H
#define TRIGON_SERVER_PROCESS_SOCKETS_H

#include "server/process/flags.h"

#define SOCKETS_URL_SIZE 96

/* Returns a non-blocking, listening socket and its URL, or logs why not and returns -1. */
int sockets_listen(const server_settings *settings, char url[SOCKETS_URL_SIZE]);

/* Whether only this machine can reach a listening socket. */
bool sockets_is_loopback(int listener);

/* Whether a server with these settings answers 200 to /readyz within a few seconds. Logs why not. */
bool sockets_check_health(const server_settings *settings);

#endif
