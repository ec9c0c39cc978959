/* Sweeps checked by three ways to one answer, and against rational arithmetic. */
#ifndef TRIGON_TESTS_SWEEPING_H
#define TRIGON_TESTS_SWEEPING_H

#include "tests/core/support/shapes.h"
#include "trigon/collide.h"

/* Sweeps a body past the first of the regions: as a pair in both orders, and through an index. Fails the test
 * if they differ, if a number is not in its range, or if a vertex's path meets an edge and no hit is listed.
 * Returns whether there is a hit. */
bool sweeping_check(trigon_context *context, const shapes *regions, trigon_body body, const shapes *vertices,
                    trigon_point translation, double within);

#endif
