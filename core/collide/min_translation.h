/* The minimum translation: the shortest move that lies outside every one of a growing set of Minkowski
 * differences. It is either the nearest point of one outline or a crossing of two outlines, so those points
 * are kept as candidates in order of length. */
#ifndef TRIGON_COLLIDE_MIN_TRANSLATION_H
#define TRIGON_COLLIDE_MIN_TRANSLATION_H

#include "core/base/heap.h"
#include "core/collide/minkowski.h"

/* Zeros are valid to start or free. Starting again reuses the memory. */
typedef struct translation_search {
    double radius;            /* by which every Minkowski difference is grown */
    double tolerance;         /* a move no deeper than this in a Minkowski difference is outside it */
    double shortest, longest; /* of the moves that can still be the answer */
    uint64_t steps;
    minkowski_edge_vector edges;
    VECTOR(minkowski_difference) differences;
    point_vector candidates;
    min_heap queue;
} translation_search;

/* The one candidate is then the zero move. Keeps the count of steps. */
trigon_status translation_start(trigon_context *context, translation_search *search, double radius,
                                double tolerance, double longest);
void translation_free(translation_search *search);

/* How far a move is inside a Minkowski difference whose edges are in search->edges, beyond the tolerance; or
 * at most 0. */
double translation_depth(translation_search *search, const minkowski_difference *inside, trigon_point move);

/* Whether a move puts a line or point on a cut between two cells. It is then strictly inside neither cell,
 * but still inside the shape. */
bool translation_rests_on_cut(const translation_search *search, const minkowski_difference *beside,
                              trigon_point move);

/* Adds a Minkowski difference whose edges are in search->edges. Stops early once the steps pass
 * `step_limit`. */
trigon_status translation_add(trigon_context *context, translation_search *search, minkowski_difference added,
                              uint64_t step_limit);

/* Takes the shortest candidate that is outside every Minkowski difference. Returns false if none is left, or
 * once the steps pass `step_limit`. */
bool translation_next(translation_search *search, uint64_t step_limit, trigon_point *move);

#endif
