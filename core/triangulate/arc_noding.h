/* Finding where arcs meet other edges and vertices, before the arcs are cut into chords. Chords alone would
 * cross beside the true places, and two rings along one circle would leave slivers between them. */
#ifndef TRIGON_TRIANGULATE_ARC_NODING_H
#define TRIGON_TRIANGULATE_ARC_NODING_H

#include "core/base/vector.h"
#include "core/space/arc.h"

/* A ring's edge, or a piece of one. */
typedef struct ring_edge {
    circular_arc arc;
    double heights[2]; /* of its ends, or NaN */
    uint32_t ring, side;
    bool is_shared; /* another piece is the same arc, in either direction */
} ring_edge;

typedef VECTOR(ring_edge) ring_edge_vector;

/* The midpoint and the bulge of each half take only a square root, and no trigonometry. A shared arc gets the
 * same point from either end. */
static inline void ring_edge_halve(ring_edge edge, ring_edge *first, ring_edge *second) {
    circular_arc arc = edge.arc;
    trigon_point foot = edge.is_shared
                            ? (trigon_point){(arc.from.x + arc.to.x) / 2, (arc.from.y + arc.to.y) / 2}
                            : point_between(arc.from, arc.to, 0.5);
    edge.arc.bulge = arc.bulge / (1 + sqrt(1 + arc.bulge * arc.bulge));
    *first = *second = edge;
    first->arc.to = second->arc.from =
        point_along(foot, point_left(point_minus(arc.to, arc.from)), -arc.bulge / 2);
    first->heights[1] = second->heights[0] = (edge.heights[0] + edge.heights[1]) / 2;
}

/* Divides the edges, in their order, wherever an arc crosses or touches an edge, or passes a vertex or one of
 * `points`. A miss counts if it is under 1e-5 of the arc's length, and under `tolerance` unless that is 0.
 * Pieces that join the same points and are that near each other get the same bulge. A vertex that misses an
 * arc's end by rounding is moved there. */
trigon_status arc_noding_run(trigon_context *context, ring_edge_vector *edges, const trigon_point *points,
                             size_t point_count, double tolerance);

#endif
