/* Welding: joining vertices to the vertices and edges that they nearly meet. */
#ifndef TRIGON_ARRANGEMENT_WELD_H
#define TRIGON_ARRANGEMENT_WELD_H

#include "core/mesh/constrain.h"

/* Moves each point that is within `distance` of an earlier one that stayed onto the first such. No point
 * moves further than that, and those that stay are further apart. They are listed in `stayed`. The points
 * have passed the checks of coordinates.h. About n log n time. */
trigon_status weld_points(trigon_context *context, point_vector *points, double distance,
                          index_vector *stayed);

/* Leads each edge, whose ends are indices of the welded points, through those that stayed within `distance`
 * of it. The chains take the edges' place, in order and with their sources. An edge of no length goes. */
trigon_status weld_edges(trigon_context *context, const trigon_point *points, const index_vector *stayed,
                         double distance, mesh_segment_vector *edges);

/* Regions whose offsets begin at 0. Starts as zeros. */
typedef struct welded_regions {
    trigon_regions regions;
    point_vector points;
    index_vector ring_starts, polygon_starts;
} welded_regions;

/* Both steps, among all of the regions. Checks the coordinates. */
trigon_status weld_regions(trigon_context *context, const trigon_regions *given, double distance,
                           welded_regions *welded);
void welded_regions_free(welded_regions *welded);

#endif
