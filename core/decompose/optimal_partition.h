/* The partition of a polygon without holes into the fewest convex pieces, by Keil's dynamic programming over
 * its chords. It is extended here to limit the corners of a piece, and to penalise narrow pieces. */
#ifndef TRIGON_DECOMPOSE_OPTIMAL_PARTITION_H
#define TRIGON_DECOMPOSE_OPTIMAL_PARTITION_H

#include "core/decompose/width.h"

typedef struct piece_rules {
    uint32_t max_corners; /* or 0 */
    bool strict;          /* no piece has a straight angle */
    width_scale widths;
} piece_rules;

/* Two places round the polygon, from < to. It stands for the subpolygon between them. */
typedef struct chord {
    uint16_t from, to;
} chord;

/* Whether the way from a vertex to another starts strictly inside the polygon. */
static inline bool polygon_leaves_inward(const trigon_point *points, uint32_t count, uint32_t vertex,
                                         bool reflex, uint32_t toward) {
    if ((orientation(points[vertex ? vertex - 1 : count - 1], points[vertex], points[toward]) > 0) == reflex)
        return reflex;
    return orientation(points[vertex], points[vertex + 1 < count ? vertex + 1 : 0], points[toward]) > 0;
}

/* One way to divide a chord's subpolygon. It describes the piece that borders the chord, since that piece may
 * later be merged with a triangle on the chord's other side. */
typedef struct division {
    uint16_t first, last; /* that piece's vertices after `from` and before `to` */
    uint16_t corners;     /* among its vertices other than those two ends */
    uint16_t apex;        /* of a triangle in that piece, on the chord */
    uint32_t others;      /* the cost of the other pieces */
    uint32_t penalty;     /* of the widest triangle in that piece, which is no wider than the piece */
    uint32_t sides[2];    /* the divisions of the subpolygons beyond the triangle's other edges */
} division;

/* A chord's divisions. The first is the best one if the chord itself is a cut, and counts all its pieces as
 * `others`. The rest could cost less if the piece on the chord is merged across it. */
typedef struct division_range {
    uint32_t start, end;
} division_range;

/* Zeros are valid to use or free. Using it again reuses the memory. */
typedef struct optimal_solver {
    point_vector polygon;       /* the input: counter-clockwise, and it may touch itself */
    VECTOR(chord) cuts;         /* the result; a cut comes before those within its subpolygon */
    VECTOR(bool) reflex, blunt; /* a blunt vertex is reflex or straight */
    VECTOR(uint64_t) reach;     /* for each vertex, a bit for each other that it has a solved chord to */
    VECTOR(division_range) ranges;
    VECTOR(division) divisions;
    index_vector pending;
    size_t work; /* pairs of divisions tried, added up */
} optimal_solver;

/* Finds a division of the least cost: PIECE_COST for each piece and, if `weighed`, its penalty. If that is
 * less than `to_beat`, sets *found and lists its cuts. Weighing takes a few times as long. */
trigon_status optimal_partition_solve(trigon_context *context, optimal_solver *solver,
                                      const piece_rules *rules, bool weighed, size_t to_beat, bool *found);
void optimal_solver_free(optimal_solver *solver);

#endif
