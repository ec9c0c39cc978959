/* The fewest convex pieces of one polygon without holes, by dynamic programming over its chords. */
#ifndef TRIGON_DECOMPOSE_OPTIMAL_PARTITION_H
#define TRIGON_DECOMPOSE_OPTIMAL_PARTITION_H

#include "core/mesh/mesh.h"

/* Two places round the polygon, from < to. It stands for the subpolygon between them. */
typedef struct chord {
    uint16_t from, to;
} chord;

/* One way to divide a chord's subpolygon, seen from the piece on the chord, which may yet grow across it. */
typedef struct division {
    uint16_t first, last; /* that piece's vertices after `from` and before `to` */
    uint16_t corners;     /* among its vertices other than those two ends */
    uint16_t others;      /* the number of the other pieces */
    uint16_t apex;        /* of a triangle in that piece, on the chord */
    uint32_t sides[2];    /* the divisions of the subpolygons beyond the triangle's other edges */
} division;

/* A chord's divisions. The first stands for cutting along the chord: it has the fewest pieces, all counted as
 * `others`. The rest are those that could beat it by growing. */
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

/* Lists the cuts of a division into fewer than `to_beat` pieces of at most `max_corners`, unless that is 0,
 * and sets *found to whether there is one. It has the fewest. */
trigon_status optimal_partition_solve(trigon_context *context, optimal_solver *solver, uint32_t max_corners,
                                      size_t to_beat, bool *found);
void optimal_solver_free(optimal_solver *solver);

#endif
