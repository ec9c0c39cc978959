/* The chosen layer as records. */
#ifndef TRIGON_SERVER_IMPORT_FEATURES_H
#define TRIGON_SERVER_IMPORT_FEATURES_H

#include "server/import/layers.h"

/* Writes the coordinate system, if the file states one, and then every feature. */
void features_write(source_layer layer);

#endif
