/* The floating-point stage of in_circle for two tests at once, with the same operations and error bound. */
#ifndef TRIGON_EXACT_IN_CIRCLE_PAIR_H
#define TRIGON_EXACT_IN_CIRCLE_PAIR_H

#include "core/exact/predicates.h"

#include <string.h>

typedef double two_doubles __attribute__((vector_size(16)));
typedef int64_t two_masks __attribute__((vector_size(16)));

/* Each is -1 for a test whose answer is surely so, and otherwise 0. */
typedef struct pair_verdict {
    two_masks inside, outside;
} pair_verdict;

static inline two_doubles arm_between(const trigon_point *from, const trigon_point *to) {
    two_doubles start, end;
    memcpy(&start, from, sizeof start);
    memcpy(&end, to, sizeof end);
    return end - start;
}

/* A test is three corners, as indices of `points`, and a fourth point. */
static inline pair_verdict in_circle_pair(const trigon_point *points, const uint32_t *corners,
                                          const trigon_point *point, const uint32_t *other_corners,
                                          const trigon_point *other_point) {
    two_doubles x[3], y[3], lift[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        two_doubles one = arm_between(point, points + corners[i]),
                    other = arm_between(other_point, points + other_corners[i]);
        x[i] = __builtin_shufflevector(one, other, 0, 2);
        y[i] = __builtin_shufflevector(one, other, 1, 3);
        lift[i] = x[i] * x[i] + y[i] * y[i];
    }
    two_doubles value = lift[0] * (x[1] * y[2] - y[1] * x[2]) + lift[1] * (x[2] * y[0] - y[2] * x[0]) +
                        lift[2] * (x[0] * y[1] - y[0] * x[1]);
    two_doubles bound = IN_CIRCLE_ERROR * (lift[0] * (lift[1] + lift[2]) + lift[1] * lift[2]);
    return (pair_verdict){(two_masks)(value > bound), (two_masks)(value < -bound)};
}

#endif
