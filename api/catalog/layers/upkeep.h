/* A layer's background work: compaction, and checkpoints, which put a new base in the place of its edits in
 * the store. If either fails, the edits stand. */
#ifndef TRIGON_API_LAYERS_UPKEEP_H
#define TRIGON_API_LAYERS_UPKEEP_H

#include "api/catalog/layers/layer.h"

/* Whether a version may need any. */
bool upkeep_may_be_due(trigon_context *context, const region_layer *layer);

/* Does the next step for a version from the catalog, if one is due. A failure is reported, and the layer is
 * then left alone for a while. */
void upkeep_run(trigon_context *context, api_service *service, region_layer *layer);

#endif
