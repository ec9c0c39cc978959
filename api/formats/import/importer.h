/* How the API has the server run trigon-import. */
#ifndef TRIGON_API_IMPORT_IMPORTER_H
#define TRIGON_API_IMPORT_IMPORTER_H

#include "api/api.h"
#include "api/base/text.h"
#include "api/formats/import/protocol.h"

typedef struct import_job {
    const api_request *request; /* its body is the file */
    import_format format;
    const char *layer; /* or NULL */
    /* Takes what the program writes, in pieces of any size. A failure ends the program. */
    trigon_status (*take)(trigon_context *context, void *taker, text_span piece);
    void *taker;
} import_job;

struct api_importer {
    /* Returns once the program has ended. Thread-safe, and not for an event loop. */
    trigon_status (*run)(const api_importer *self, trigon_context *context, const import_job *job);
};

#endif
