/* The next version of a layer, with some regions changed. */
#ifndef TRIGON_API_LAYERS_EDIT_H
#define TRIGON_API_LAYERS_EDIT_H

#include "api/catalog/layers/layer.h"
#include "api/catalog/segments/builder.h"

/* Each region of the segments takes the place of the one with its key, or comes after all if that is the next
 * key. Starts as zeros. */
typedef struct layer_edit {
    VECTOR(layer_segment *) segments; /* references */
    VECTOR(uint64_t) deleted;         /* keys, ascending */
} layer_edit;

void layer_edit_free(layer_edit *edit);
#define SCOPED_EDIT SCOPED_BY(layer_edit_free)

/* Adds the builder's regions, if it has any, as a segment, and leaves it empty. */
trigon_status layer_edit_add_segment(trigon_context *context, segment_manager *manager,
                                     segment_builder *builder, segment_home home, layer_edit *edit);

/* The caller owns the one reference to the result, and sets its version. Copies a bit for each region of the
 * segments that lose one, and at times merges a few small segments. */
trigon_status layer_edit_apply(trigon_context *context, const region_layer *layer, const layer_edit *edit,
                               region_layer **edited);

#endif
