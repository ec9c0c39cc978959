/* The server's start-up and shutdown. */
#ifndef TRIGON_SERVER_SERVER_H
#define TRIGON_SERVER_SERVER_H

#include "server/process/settings.h"

/* Loads the layers, serves until SIGTERM or SIGINT, and drains. Returns false if it could not start. */
bool server_run(const server_settings *settings);

#endif
