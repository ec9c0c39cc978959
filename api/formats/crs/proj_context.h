/* PROJ as the server uses it: silent, with its network off, and reading only its own data. */
#ifndef TRIGON_API_CRS_PROJ_CONTEXT_H
#define TRIGON_API_CRS_PROJ_CONTEXT_H

#include "core/base/context.h"

#include <proj.h>

/* One thread uses the result at a time, and destroys it. PROJ reads its database from disk, so this fails in
 * a try on an event loop. */
trigon_status confined_proj_create(trigon_context *context, PJ_CONTEXT **created);

static inline void confined_proj_free(PJ_CONTEXT **proj) {
    if (*proj)
        proj_context_destroy(*proj);
}

static inline void proj_object_free(PJ **object) {
    proj_destroy(*object);
}

#define SCOPED_PJ SCOPED_BY(proj_object_free)

#endif
