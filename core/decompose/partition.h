/* An area divided into convex pieces, held as a loop of half-edges round each piece. Every vertex is on the
 * area's boundary. */
#ifndef TRIGON_DECOMPOSE_PARTITION_H
#define TRIGON_DECOMPOSE_PARTITION_H

#include "core/arrangement/arrangement.h"
#include "core/exact/predicates.h"

typedef struct partition_edge {
    uint32_t origin; /* a vertex, or TRIGON_NONE once the edge is removed */
    uint32_t next, previous;
    uint32_t twin; /* TRIGON_NONE on the boundary; the two halves of a cut are twins */
} partition_edge;

/* Zeros are valid to start or free. Starting again reuses the memory. */
typedef struct partition {
    const trigon_point *points; /* the arrangement's */
    VECTOR(partition_edge) edges;
    index_vector marks; /* scratch: one for each half-edge */
} partition;

/* Starts from the labelled triangles: half-edges 3t to 3t + 2 go round triangle t. If anything but the
 * boundary is in the area's mesh, as it may be where the input was `repaired`, the arrangement is first
 * built again from the boundary alone. */
trigon_status partition_start(trigon_context *context, partition *pieces, arrangement *area, bool repaired);
void partition_free(partition *pieces);

/* The Hertel-Mehlhorn algorithm: from a partition just started, removes each cut whose two pieces have a
 * convex union. No piece gets more than `max_corners`, unless that is 0. With `strict`, no piece gets a
 * straight angle. */
trigon_status partition_merge(trigon_context *context, partition *pieces, uint32_t max_corners, bool strict);

/* The same, but the cuts that do most for the reflex corners are tried last, which leaves fewer pieces. */
trigon_status partition_merge_by_worth(trigon_context *context, partition *pieces, uint32_t max_corners,
                                       bool strict);

/* Sets every mark to 0. */
trigon_status partition_clear_marks(trigon_context *context, partition *pieces);

static inline trigon_point partition_origin(const partition *pieces, uint32_t edge) {
    return pieces->points[pieces->edges.items[edge].origin];
}

static inline trigon_point partition_target(const partition *pieces, uint32_t edge) {
    return partition_origin(pieces, pieces->edges.items[edge].next);
}

static inline void partition_link(partition *pieces, uint32_t edge, uint32_t next) {
    pieces->edges.items[edge].next = next;
    pieces->edges.items[next].previous = edge;
}

/* The boundary edge that follows a boundary edge. Where rings touch, it is the one round the same corner of
 * the area. Costs the number of cuts at that corner. */
static inline uint32_t partition_follow_boundary(const partition *pieces, uint32_t edge) {
    const partition_edge *edges = pieces->edges.items;
    for (edge = edges[edge].next; edges[edge].twin != TRIGON_NONE;)
        edge = edges[edges[edge].twin].next;
    return edge;
}

/* The way that a path along one half-edge turns on to another that leaves its end. */
static inline int partition_turn(const partition *pieces, uint32_t edge, uint32_t next) {
    return orientation(partition_origin(pieces, edge), partition_origin(pieces, next),
                       partition_target(pieces, next));
}

#endif
