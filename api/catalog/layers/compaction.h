/* Merging a layer's segments and dropping their tombstones, so that queries have few to search. It is
 * size-tiered, as in a log-structured merge tree. It changes no answer and no version, so it may always fail.
 * Small segments are merged by the edit that adds one, and the others in the background. */
#ifndef TRIGON_API_LAYERS_COMPACTION_H
#define TRIGON_API_LAYERS_COMPACTION_H

#include "api/catalog/layers/layer.h"

/* Takes a reference to a layer, and returns one to the same layer, merged if that was due and worked. Takes a
 * few milliseconds at most. */
region_layer *compaction_merge_small(trigon_context *context, region_layer *layer);

/* Starts as zeros. */
typedef struct layer_compaction {
    const region_layer *source; /* borrowed */
    index_vector chosen;        /* of its segments; none if nothing is due */
    layer_segment *merged;
} layer_compaction;

/* Chooses among the segments that are not small. */
trigon_status compaction_plan(trigon_context *context, const region_layer *source, layer_compaction *plan);
/* The slow part, which needs no lock. */
trigon_status compaction_build(trigon_context *context, layer_compaction *plan);
/* Gives the caller a reference to `current`, which may be any later version, with the merged segment in the
 * place of the chosen ones. Is TRIGON_CONFLICT if the layer has been uploaded again meanwhile. */
trigon_status compaction_apply(trigon_context *context, const layer_compaction *plan,
                               const region_layer *current, region_layer **compacted);
void compaction_free(layer_compaction *plan);

#endif
