/* Keil's dynamic programming cut down for speed: each chord keeps one division, where the optimal solver
 * keeps all that might win. It seldom misses the fewest pieces, and can afford far larger groups in the same
 * time. */
#ifndef TRIGON_DECOMPOSE_QUICK_PARTITION_H
#define TRIGON_DECOMPOSE_QUICK_PARTITION_H

#include "core/decompose/optimal_partition.h"

enum {
    QUICK_MAX_VERTICES = 64
};

/* Divides solver->polygon into pieces with any number of corners and any width. If they are fewer than
 * `to_beat`, sets *found and lists their cuts in the solver. */
trigon_status quick_partition_solve(trigon_context *context, optimal_solver *solver, size_t to_beat,
                                    bool *found);

#endif
