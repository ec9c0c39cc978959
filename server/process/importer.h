/* Runs trigon-import for an upload, and holds it to its limits. */
#ifndef TRIGON_SERVER_PROCESS_IMPORTER_H
#define TRIGON_SERVER_PROCESS_IMPORTER_H

#include "api/formats/import/importer.h"
#include "server/process/settings.h"

#include <limits.h>

typedef struct {
    api_importer hooks;
    const server_settings *settings;
    char program[PATH_MAX];
} file_importer;

/* The program lies beside the server's own, unless --import-program names it. `settings` is borrowed. */
void importer_init(file_importer *importer, const server_settings *settings);

#endif
