/* One convex cell, b, moving in a straight line past another, a. They meet where the ray of the move meets
 * their Minkowski difference. Whether they do is exact; times and distances are rounded. The move is the
 * exact vector from its first point to its second, and may have no length. All is linear in the cells'
 * points, but for a line or point that only touches the other cell, which takes a test for each cut. */
#ifndef TRIGON_COLLIDE_CAST_H
#define TRIGON_COLLIDE_CAST_H

#include "core/collide/convex.h"
#include "core/exact/crossing.h"

/* The closest relation at any time. Unless that is APART, *time is when it begins, from 0 to 1. */
relation convex_cast(const convex_cell *a, const convex_cell *b, directed_line move, double *time);

typedef struct closest_approach {
    double distance, time;
} closest_approach;

/* For cells that stay apart: whether they come within a distance and, if so, how near and first when. The
 * distance given is above 0 and at most `within`. */
bool convex_approach(const convex_cell *a, const convex_cell *b, directed_line move, double within,
                     closest_approach *closest);

#endif
