/* Layers, as the code that finds, lists and stores any resource sees them. */
#ifndef TRIGON_API_LAYERS_KIND_H
#define TRIGON_API_LAYERS_KIND_H

#include "api/catalog/resources/kind.h"

extern const resource_kind layers_kind;

#endif
