/* The layers that --layer names. */
#ifndef TRIGON_SERVER_PRELOAD_H
#define TRIGON_SERVER_PRELOAD_H

#include "server/state/state.h"

/* Loads each file and logs its summary. At the first failure, logs the cause and returns false. */
bool preload_layers(server_state *server, trigon_context *context);

#endif
