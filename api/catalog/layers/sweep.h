/* Bodies swept through all of a layer's segments. A hit names its region by handle. */
#ifndef TRIGON_API_LAYERS_SWEEP_H
#define TRIGON_API_LAYERS_SWEEP_H

#include "api/catalog/layers/layer.h"
#include "trigon/collide.h"

/* Whether the layer, or this view of it, has a region that is a disc in metres. */
bool layer_has_discs_in_metres(const region_layer *layer);

/* As trigon_sweep_regions, for a layer that has none. If it wraps, the bodies must have been wrapped, and
 * reach no more than two turns further. */
trigon_status layer_sweep(trigon_context *context, const region_layer *layer, const trigon_body *bodies,
                          size_t count, trigon_sweep_options options, trigon_hits *hits);

#endif
