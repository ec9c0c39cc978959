/* A disc that reaches past the antimeridian is looked for on both sides of it. */
#ifndef TRIGON_API_COLLIDE_WRAPPED_DISCS_H
#define TRIGON_API_COLLIDE_WRAPPED_DISCS_H

#include "api/catalog/layers/search.h"

/* For a layer that wraps, adds to the bodies' matches those of each such disc's copy on the other side. The
 * discs have been placed, with centres from -180 to 180. */
trigon_status wrapped_discs_add_matches(trigon_context *context, const region_layer *layer,
                                        const trigon_body *bodies, size_t count, trigon_matches *matches);

#endif
