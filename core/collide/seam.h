/* Where a point, or a line that moves along itself, has regions on both sides at once: in a seam between two,
 * or where their corners meet. It only touches each, but together they are a wall. */
#ifndef TRIGON_COLLIDE_SEAM_H
#define TRIGON_COLLIDE_SEAM_H

#include "core/collide/region_cast.h"

/* Takes the finished hits of one body from `first` on. A region that closes the way becomes OVERLAPPING from
 * then. One that the body was already sliding along does not. */
trigon_status seams_stop_body(region_caster *caster, const moving_body *body, size_t first);

#endif
