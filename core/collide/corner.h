/* The normal where a body strikes a region at a corner. Either edge there may give it, but one may be a seam
 * that the next region hides. */
#ifndef TRIGON_COLLIDE_CORNER_H
#define TRIGON_COLLIDE_CORNER_H

#include "core/collide/region_cast.h"

/* Takes the finished hits of one body from `first` on, which have contacts. Where one normal clears the body
 * of all the regions at a hit's point, the hit gets such a normal. */
trigon_status corners_correct_normals(region_caster *caster, swept_layer layer, const moving_body *body,
                                      size_t first, bool only_earliest);

#endif
