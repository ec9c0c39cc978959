/* The core's queries, over all of a layer's segments. Each gives handles, in the order of their positions. */
#ifndef TRIGON_API_LAYERS_SEARCH_H
#define TRIGON_API_LAYERS_SEARCH_H

#include "api/catalog/layers/layer.h"
#include "trigon/collide.h"

trigon_status layer_locate_first(trigon_context *context, const region_layer *layer,
                                 trigon_locate_options options, const trigon_point *points, size_t count,
                                 int32_t *handles, bool *on_boundary);

/* The options have no ranks. */
trigon_status layer_locate_nearest(trigon_context *context, const region_layer *layer,
                                   trigon_nearest_options options, const trigon_point *points, size_t count,
                                   int32_t *handles, double *distances);

/* In these two, more than LIMIT_MATCHES are TRIGON_TOO_LARGE. The caller frees *matches. */
trigon_status layer_locate_all(trigon_context *context, const region_layer *layer,
                               trigon_locate_options options, const trigon_point *points, size_t count,
                               trigon_matches *matches, bool *on_boundary);
trigon_status layer_collide(trigon_context *context, const region_layer *layer, const trigon_body *bodies,
                            size_t count, trigon_matches *matches);

#endif
