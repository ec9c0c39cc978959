/* The `bbox` option: the regions that meet a box. */
#ifndef TRIGON_API_LAYERS_BBOX_H
#define TRIGON_API_LAYERS_BBOX_H

#include "api/catalog/layers/search.h"
#include "api/handlers/request/call.h"

/* Reads west, south, east and north. West may be beyond east only for degrees on a layer that wraps. `crs` is
 * the box's system, or NULL for the layer's own. */
trigon_status bbox_read(trigon_context *context, const region_layer *layer, const coordinate_system *crs,
                        const char *text, trigon_box *box);

/* Gives the matches of one body, which the caller frees. */
trigon_status bbox_find_regions(api_call *call, const region_layer *layer, coordinate_system *crs,
                                trigon_box box, trigon_matches *matches);

#endif
