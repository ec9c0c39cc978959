/* The moves of one convex cell, b, that leave it overlapping another, a: their Minkowski difference a - b,
 * grown by the radii. Rounded, unlike the tests of whether cells meet. */
#ifndef TRIGON_COLLIDE_MINKOWSKI_H
#define TRIGON_COLLIDE_MINKOWSKI_H

#include "core/collide/convex.h"
#include "core/mesh/mesh.h"
#include "core/space/plane.h"

typedef struct minkowski_edge {
    trigon_point from, to;
    trigon_point normal; /* outward, of length 1 */
    trigon_point on_a;   /* the point of a that gives `from` */
    bool on_cut;         /* a move between its ends leaves a line or point on a cut, and so inside a shape */
} minkowski_edge;

typedef VECTOR(minkowski_edge) minkowski_edge_vector;

/* A range of edges, counter-clockwise, before growing. That of two points has one edge, of no length. */
typedef struct minkowski_difference {
    size_t first, count;
    trigon_box box;
    uint32_t cells[2]; /* for the caller to fill in */
} minkowski_difference;

/* Appends the edges. Linear in the cells' points. */
trigon_status minkowski_build(trigon_context *context, const convex_cell *a, const convex_cell *b,
                              minkowski_edge_vector *edges, minkowski_difference *built);

const minkowski_edge *minkowski_nearest_edge(const minkowski_edge *edges, size_t count, trigon_point move,
                                             double *distance);

/* How far a move is outside the edges: negative inside. Only a lower bound where that is `enough` or more. */
double minkowski_distance(const minkowski_edge *edges, size_t count, trigon_point move, double enough);

/* For cells that meet: a point in both, and the direction of the shortest move that takes b out of a. */
void minkowski_find_contact(const minkowski_edge *edges, size_t count, double a_radius, double b_radius,
                            trigon_point *point, trigon_point *normal);

#endif
