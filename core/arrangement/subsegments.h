/* Subsegments are the stretches into which input edges are cut. Here their ends are indices of an array of
 * points, and their source is the edge. */
#ifndef TRIGON_ARRANGEMENT_SUBSEGMENTS_H
#define TRIGON_ARRANGEMENT_SUBSEGMENTS_H

#include "core/mesh/constrain.h"

/* A point that a subsegment must be bent through. */
typedef struct waypoint {
    uint32_t subsegment, point;
} waypoint;

typedef VECTOR(waypoint) waypoint_vector;

/* Appends to `bent` each subsegment as a chain through its waypoints, taken in order along it. Stretches of
 * no length are left out. */
trigon_status subsegments_bend(trigon_context *context, const trigon_point *points,
                               const mesh_segment_vector *subsegments, const waypoint_vector *waypoints,
                               mesh_segment_vector *bent);

/* Sorts the subsegments of the edge between two points by where they lie along it. */
trigon_status subsegments_order(trigon_context *context, const trigon_point *points, trigon_point from,
                                trigon_point to, mesh_segment *subsegments, size_t count);

#endif
