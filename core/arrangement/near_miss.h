/* Finding vertices that were probably meant to lie on an edge. */
#ifndef TRIGON_ARRANGEMENT_NEAR_MISS_H
#define TRIGON_ARRANGEMENT_NEAR_MISS_H

#include "core/arrangement/arrangement.h"

/* Warns of input vertices that miss an edge by under TRIGON_NEAR_MISS_SHARE of its length. Only those that
 * the mesh joins to an end of one of the edge's subsegments are examined, so the time is linear, and none is
 * spent if there are no edges. */
trigon_status near_misses_report(trigon_context *context, const arrangement *area,
                                 const arrangement_input *input, trigon_warnings *warnings);

#endif
