/* The chosen layer as records. */
#ifndef TRIGON_SERVER_IMPORT_FEATURES_H
#define TRIGON_SERVER_IMPORT_FEATURES_H

#include "server/import/layers.h"

/* Writes a record for each feature, with straight edges only. */
void features_write(source_layer layer);

#endif
