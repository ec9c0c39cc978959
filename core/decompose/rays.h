/* A ray from each reflex corner, up to the boundary or an earlier ray. Any ray between the extensions of a
 * corner's two edges leaves no reflex angle there. */
#ifndef TRIGON_DECOMPOSE_RAYS_H
#define TRIGON_DECOMPOSE_RAYS_H

#include "core/decompose/cells.h"

/* The cells are just started. `aims` has a number for each corner: 0 extends the edge that reaches it, 1 the
 * edge that leaves it, and others choose directions between. A corner that an earlier ray has settled gets
 * none of its own. */
trigon_status rays_cast(trigon_context *context, cells *area, const uint8_t *aims);

#endif
