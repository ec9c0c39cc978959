/* The levels at which contours are drawn. */
#ifndef TRIGON_TERRAIN_LEVELS_H
#define TRIGON_TERRAIN_LEVELS_H

#include "core/terrain/heights.h"

typedef VECTOR(double) level_list;

/* Checks the options, and fills an empty list with levels that ascend strictly. */
trigon_status levels_choose(trigon_context *context, const trigon_mesh *mesh,
                            const trigon_contour_options *options, level_list *levels);

/* How many of the levels are at or below a height. `guess` is any earlier answer, or 0. */
static inline uint32_t levels_rank(const level_list *levels, double height, uint32_t guess) {
    const double *first = levels->items;
    size_t count = levels->count;
    if ((guess == 0 || first[guess - 1] <= height) && (guess == count || height < first[guess]))
        return guess;
    for (; count > 1; count -= count / 2)
        first += first[count / 2] <= height ? count / 2 : 0;
    return (uint32_t)(first - levels->items) + (*first <= height);
}

#endif
