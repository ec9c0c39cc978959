/* Serves the files of server/playground/, which are compiled into the program. */
#ifndef TRIGON_SERVER_HTTP_PLAYGROUND_H
#define TRIGON_SERVER_HTTP_PLAYGROUND_H

#include "api/api.h"

/* Answers a GET of `/`, or of a file under `/playground/`. */
void playground_answer(const char *path, api_response *response);

#endif
