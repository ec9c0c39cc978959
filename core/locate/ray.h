/* The crossing-number test on a few edges, exactly. */
#ifndef TRIGON_LOCATE_RAY_H
#define TRIGON_LOCATE_RAY_H

#include "core/base/assert.h"
#include "core/exact/predicates.h"
#include "core/space/box.h"

/* Returns true if a flushed point is on one of under 32 consecutive edges. Otherwise flips *odd for each that
 * crosses the ray going right from it: one end is above the point, and the other is not. */
static inline bool edges_touch(const trigon_point *points, uint32_t edges, trigon_point point, bool *odd) {
    ASSERT(edges < 32);
    uint32_t above = 0, below = 0;
    for (uint32_t i = 0; i <= edges; i++) {
        above |= (uint32_t)(points[i].y > point.y) << i;
        below |= (uint32_t)(points[i].y < point.y) << i;
    }
    uint32_t clear = (above & above >> 1) | (below & below >> 1);
    for (uint32_t level = ~clear & ((1U << edges) - 1); level; level &= level - 1) {
        const trigon_point *ends = points + __builtin_ctz(level);
        bool rises = ends[1].y > point.y, crosses = rises != (ends[0].y > point.y);
        if (point.x < lesser(ends[0].x, ends[1].x)) {
            *odd ^= crosses;
        } else if (point.x <= greater(ends[0].x, ends[1].x)) {
            if (point_equal(point, ends[0]) || point_equal(point, ends[1]))
                return true;
            int side = orientation(ends[0], ends[1], point);
            if (side == 0)
                return true;
            *odd ^= crosses && rises == (side > 0);
        }
    }
    return false;
}

#endif
