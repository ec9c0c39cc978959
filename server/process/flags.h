/* Reads the settings from the command line and the environment. */
#ifndef TRIGON_SERVER_PROCESS_FLAGS_H
#define TRIGON_SERVER_PROCESS_FLAGS_H

#include "server/process/settings.h"

#include <stdio.h>

/* On a mistake, explains it on standard error and returns false. Either way, call flags_free afterwards. */
bool flags_read(int count, char **arguments, server_settings *settings);
void flags_free(server_settings *settings);
void flags_print_help(FILE *stream);

#endif
