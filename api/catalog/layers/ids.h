/* A layer's regions by id. */
#ifndef TRIGON_API_LAYERS_IDS_H
#define TRIGON_API_LAYERS_IDS_H

#include "api/catalog/layers/layer.h"

/* Sets *handle to the region whose id has this name, or to TRIGON_NONE. Refuses one that several have. */
trigon_status ids_find(trigon_context *context, const region_layer *layer, text_span name, uint32_t *handle);

/* Sets duplicate_ids in a layer that has no tombstones. Takes memory only for each segment. */
trigon_status ids_find_duplicates(trigon_context *context, region_layer *layer);

#endif
