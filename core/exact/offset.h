/* Exact tests on the offset from one point to another after a move, which no pair of doubles need hold.
 * Points and radii have passed the checks of coordinates.h. */
#ifndef TRIGON_EXACT_OFFSET_H
#define TRIGON_EXACT_OFFSET_H

#include "core/exact/crossing.h"
#include "core/exact/predicates.h"
#include "core/space/plane.h"

/* The sum of two vectors, each from a line's first point to its second. The second may be zeros. */
typedef struct exact_offset {
    directed_line gap, move;
} exact_offset;

/* A length that is the exact sum of its terms. */
typedef struct exact_reach {
    double terms[3];
} exact_reach;

static inline trigon_point line_vector(directed_line line) {
    return point_minus(line.to, line.from);
}

static inline double taxicab_length(trigon_point vector) {
    return fabs(vector.x) + fabs(vector.y);
}

double offset_cross_exactly(const directed_line *edge, const exact_offset *offset);

/* edge x offset, with the exact sign. The estimate errs by five roundings of the magnitude, and is kept only
 * where that is under 2^-38 of it, so quotients of these are accurate however sharp the angle. */
static inline double offset_cross(directed_line edge, exact_offset offset) {
    trigon_point along = line_vector(edge), gap = line_vector(offset.gap), move = line_vector(offset.move);
    double value = along.x * (gap.y + move.y) - along.y * (gap.x + move.x);
    double magnitude =
        fabs(along.x) * (fabs(gap.y) + fabs(move.y)) + fabs(along.y) * (fabs(gap.x) + fabs(move.x));
    return __builtin_expect(fabs(value) >= 0x1p-12 * magnitude, 1) ? value
                                                                   : offset_cross_exactly(&edge, &offset);
}

/* The sign of the offset's distance from the segment between the origin and the edge's vector, less the
 * reach. The edge may have no length. */
int offset_distance_sign(directed_line edge, exact_offset offset, exact_reach reach);

#endif
