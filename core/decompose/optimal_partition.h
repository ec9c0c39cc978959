/* The partition of a polygon without holes into the fewest convex pieces, by Keil's dynamic programming over
 * its chords. It is extended here to limit the corners of a piece. */
#ifndef TRIGON_DECOMPOSE_OPTIMAL_PARTITION_H
#define TRIGON_DECOMPOSE_OPTIMAL_PARTITION_H

#include "core/mesh/mesh.h"

/* Two places round the polygon, from < to. It stands for the subpolygon between them. */
typedef struct chord {
    uint16_t from, to;
} chord;

/* One way to divide a chord's subpolygon. It describes the piece that borders the chord, since that piece may
 * later be merged with a triangle on the chord's other side. */
typedef struct division {
    uint16_t first, last; /* that piece's vertices after `from` and before `to` */
    uint16_t corners;     /* among its vertices other than those two ends */
    uint16_t others;      /* the number of the other pieces */
    uint16_t apex;        /* of a triangle in that piece, on the chord */
    uint32_t sides[2];    /* the divisions of the subpolygons beyond the triangle's other edges */
} division;

/* A chord's divisions. The first is the best one if the chord itself is a cut, and counts all its pieces as
 * `others`. The rest could give fewer pieces if the piece on the chord is merged across it. */
typedef struct division_range {
    uint32_t start, end;
} division_range;

/* Zeros are valid to use or free. Using it again reuses the memory. */
typedef struct optimal_solver {
    point_vector polygon; /* the input: counter-clockwise, and it may touch itself */
    VECTOR(chord) cuts;   /* the result; a cut comes before those within its subpolygon */
    VECTOR(bool) reflex;
    VECTOR(uint64_t) reach; /* for each vertex, a bit for each other that it has a solved chord to */
    VECTOR(division_range) ranges;
    VECTOR(division) divisions;
    index_vector pending;
} optimal_solver;

/* Finds a division into the fewest pieces, each of at most `max_corners` unless that is 0. If it has fewer
 * than `to_beat` pieces, sets *found and lists its cuts. */
trigon_status optimal_partition_solve(trigon_context *context, optimal_solver *solver, uint32_t max_corners,
                                      size_t to_beat, bool *found);
void optimal_solver_free(optimal_solver *solver);

#endif
