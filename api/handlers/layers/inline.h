/* Regions that come with a request, prepared once for each distinct text. */
#ifndef TRIGON_API_LAYERS_INLINE_H
#define TRIGON_API_LAYERS_INLINE_H

#include "api/catalog/layers/layer.h"
#include "api/formats/geometry/antimeridian.h"
#include "api/handlers/request/call.h"

/* Gives the caller a reference to a nameless layer for a checked JSON value of the body. */
trigon_status layer_from_inline(api_call *call, text_span regions, antimeridian_rule antimeridian,
                                region_layer **layer);

#endif
