/* An area divided into convex cells, through which rays are shot. A ray stays as a wall, which stops later
 * ones. Nothing is rounded: each edge lies on a line through two points, and ends where such lines cross.
 *
 * The cells start as triangles. A ray splits each diagonal that it crosses, and a stretch of a diagonal that
 * is left between two rays is removed, as in Mulmuley's randomised trapezoidal decomposition. In random
 * order, a diagonal is then crossed about log n times, however many rays pass where it once was. */
#ifndef TRIGON_DECOMPOSE_CELLS_H
#define TRIGON_DECOMPOSE_CELLS_H

#include "core/decompose/partition.h"
#include "core/exact/crossing.h"

/* A corner of the area is named by the boundary edge that leaves it, among the triangles' half-edges. */
typedef struct cell_edge {
    directed_line line;
    uint32_t corner;         /* where it starts; TRIGON_NONE if that is a crossing with the previous edge */
    uint32_t next, previous; /* TRIGON_NONE once the edge is removed, and the next such edge */
    uint32_t twin;           /* TRIGON_NONE on a wall: the boundary, or one side of a ray */
    uint32_t ray;            /* the corner of the ray that it is a side of, or TRIGON_NONE */
} cell_edge;

/* Zeros are valid to start or free. Starting again reuses the memory. */
typedef struct cells {
    const partition *triangles;
    VECTOR(cell_edge) edges;
    uint32_t first_removed;
} cells;

/* The partition is one just started, and its half-edges keep their numbers. */
trigon_status cells_start(trigon_context *context, cells *area, const partition *triangles);
void cells_free(cells *area);

/* Shoots a ray along `line` from line.to. `wall` leaves the corner there, and the ray lies before the next
 * wall counter-clockwise. If the ray ends at a corner, *back is its side that leaves that corner; otherwise
 * TRIGON_NONE. */
trigon_status cells_shoot(trigon_context *context, cells *area, uint32_t wall, directed_line line,
                          uint32_t *back);

/* The wall that follows a wall, round the piece that walls alone would leave. */
static inline uint32_t cells_follow_wall(const cells *area, uint32_t edge) {
    const cell_edge *edges = area->edges.items;
    for (edge = edges[edge].next; edges[edge].twin != TRIGON_NONE;)
        edge = edges[edges[edge].twin].next;
    return edge;
}

#endif
