/* A layer's coordinate system. */
#ifndef TRIGON_SERVER_IMPORT_SYSTEM_H
#define TRIGON_SERVER_IMPORT_SYSTEM_H

#include "server/import/layers.h"

/* Writes the record of the system that the file states, if any: by its code where it has or matches one, and
 * else as WKT. One that cannot be read is a warning, since the upload's `crs` may make up for it. */
void system_write(source_layer layer);

#endif
