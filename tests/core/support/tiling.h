/* Checks of convex pieces, in rational arithmetic. */
#ifndef TRIGON_TESTS_TILING_H
#define TRIGON_TESTS_TILING_H

#include "tests/core/support/shapes.h"
#include "trigon/decompose.h"

/* NULL if the pieces are convex, obey the options and tile the set's one region; otherwise what is wrong.
 * A valid region must be tiled exactly, except by TRIGON_DECOMPOSE_EXTEND; any other to within rounding. */
const char *tiling_fault(random_source *source, const shapes *set, bool valid,
                         trigon_decompose_options options, const trigon_pieces *pieces);

/* 1 if a simple ring is counter-clockwise, or else -1. */
int tiling_winding(const trigon_point *ring, uint32_t count);

/* The width of a convex ring, by trying every edge with every vertex. */
double tiling_width(const trigon_point *ring, size_t count);

/* The fewest convex pieces of a simple ring of up to 14 points, by trying every way to cut it along
 * diagonals. A piece has up to max_vertices points, unless that is 0, and is at least min_width wide. 255 if
 * there is no such way. */
uint32_t tiling_optimal_count(const trigon_point *ring, uint32_t count, uint32_t max_vertices,
                              double min_width);

#endif
