/* Leaving out the points that a surface can do without. */
#ifndef TRIGON_TRIANGULATE_THIN_H
#define TRIGON_TRIANGULATE_THIN_H

#include "core/arrangement/arrangement.h"

/* Replaces the mesh's triangles with those of fewer vertices, such that the height of every vertex in the
 * labelled area is within `max_error` of their surface. The others keep their numbers, and have no spoke. The
 * ends of subsegments stay, and so does the labelled area, which is the hull or is enclosed by subsegments.
 * The mesh has triangles. About n log n time. */
trigon_status thin(trigon_context *context, arrangement *area, const double *heights, double max_error);

#endif
