/* Which parts of a shape's lines and points are its boundary, by the rule of GEOS. An end of a line is, even
 * where a line also passes through it. So is whatever lies on the outline of the shape's polygons. */
#ifndef TRIGON_COLLIDE_JOINTS_H
#define TRIGON_COLLIDE_JOINTS_H

#include "core/collide/body.h"
#include "core/mesh/mesh.h"

/* Zeros are valid to free. */
typedef struct line_joints {
    point_vector ends; /* the points at which an odd number of paths end, as a set */
    box_tree end_tree;
    const placed_body *area; /* the shape's polygons, or NULL */
    index_vector found;
    point_vector stops;
} line_joints;

trigon_status joints_start(trigon_context *context, line_joints *joints, const trigon_paths *paths,
                           const placed_body *area);
void joints_free(line_joints *joints);

/* Sets `stops`, in order from one end of a segment to the other, to its ends and the points of it where it
 * may pass from interior to boundary. Where it crosses an outline at a point that doubles cannot hold, it has
 * no stop. */
trigon_status joints_find_stops(trigon_context *context, line_joints *joints, trigon_point from,
                                trigon_point to);

/* Whether the point, or the segment between two neighbouring stops, is not interior to the lines. What lies
 * inside a polygon counts as such too, since the polygon's cells answer for it. */
trigon_status joints_is_boundary(trigon_context *context, line_joints *joints, trigon_point from,
                                 trigon_point to, bool *is_boundary);

#endif
