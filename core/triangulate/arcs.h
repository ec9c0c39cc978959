/* Cutting the arcs of rings into edges. */
#ifndef TRIGON_TRIANGULATE_ARCS_H
#define TRIGON_TRIANGULATE_ARCS_H

#include "core/triangulate/bounds.h"

/* Rings of straight edges, whose offsets begin at 0. Starts as zeros. */
typedef struct straight_rings {
    trigon_regions regions;
    point_vector points;
    VECTOR(double) heights; /* empty if the input's rings have none */
    VECTOR(double) bulges;  /* of the arc over the edge that leaves each point */
    index_vector sides; /* for each point, the index in its ring of the input's point that it is or follows */
    index_vector kept;  /* for each of the input's points, its index in `points` */
    index_vector ring_starts, polygon_starts;
} straight_rings;

/* Halves each arc until its chords are within the tolerance. The input has regions and bulges. The first
 * chords are also made to fit the sizes; refinement sees to the rest. */
trigon_status arcs_straighten(trigon_context *context, const trigon_mesh_input *input,
                              const mesh_bounds *bounds, double tolerance, straight_rings *rings);
void straight_rings_free(straight_rings *rings);

#endif
