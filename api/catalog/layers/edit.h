/* The next version of a layer, with one region changed. */
#ifndef TRIGON_API_LAYERS_EDIT_H
#define TRIGON_API_LAYERS_EDIT_H

#include "api/catalog/layers/layer.h"
#include "api/catalog/segments/discs.h"
#include "api/formats/crs/converter.h"

/* Makes a segment of the one region of a set that keeps heights. The converter may be NULL. The caller owns
 * the one reference. */
trigon_status layer_prepare_region(trigon_context *context, segment_manager *manager,
                                   const region_layer *layer, const geometry_set *set,
                                   crs_converter *converter, const radius_rule *radii, uint64_t key,
                                   text_span id, segment_home home, layer_segment **created);

/* Puts a segment of one region in the place of the region with its key, or after all if that is the next key.
 * With no segment, deletes the region with the key. The caller owns the one reference to the result, and sets
 * its version. Copies a bit for each region of one segment, and at times merges a few small ones. */
trigon_status layer_edit(trigon_context *context, const region_layer *layer, uint64_t key,
                         layer_segment *segment, region_layer **edited);

#endif
