/* How two convex cells lie to each other, decided exactly. */
#ifndef TRIGON_COLLIDE_CONVEX_H
#define TRIGON_COLLIDE_CONVEX_H

#include "trigon/geometry.h"

/* A point, a segment, or a strictly convex polygon wound counter-clockwise, that is part of a shape. */
typedef struct convex_cell {
    const trigon_point *points;
    /* For each point, whether the shape's interior holds it or, in a polygon, the open edge that
     * leaves it. */
    const bool *open;
    uint32_t count;
    bool boundary_only; /* a spike or a collapsed ring */
    double radius;      /* by which it is rounded: it makes a point a disc */
} convex_cell;

typedef enum relation {
    APART,
    TOUCHING,
    OVERLAPPING /* in the interiors of both shapes */
} relation;

/* For cells whose boxes meet. Linear in their points. */
relation convex_relate(const convex_cell *a, const convex_cell *b);

static inline uint32_t convex_next(const convex_cell *cell, uint32_t corner) {
    return corner + 1 < cell->count ? corner + 1 : 0;
}

#endif
