/* Hobby's snap rounding, which always removes every crossing, at the price of moving every vertex.
 *
 * The plane is cut into pixels four ulps of the largest coordinate wide. A pixel is hot if it holds a
 * subsegment's end or a crossing, and each subsegment is bent through the centre of every hot pixel that it
 * meets. */
#ifndef TRIGON_ARRANGEMENT_SNAP_H
#define TRIGON_ARRANGEMENT_SNAP_H

#include "core/arrangement/subsegments.h"

/* The points from `given` on are the subsegments' crossings, and are replaced by the hot pixels' centres.
 * Those from `fixed` up to `given` move to their own pixels' centres. `snapped` gets subsegments that do not
 * cross. */
trigon_status snap_round(trigon_context *context, point_vector *points, size_t fixed, size_t given,
                         const mesh_segment_vector *subsegments, mesh_segment_vector *snapped);

#endif
