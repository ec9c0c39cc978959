/* Exact arithmetic on Shewchuk's floating-point expansions: numbers held as sums of doubles.
 *
 * The terms are nonzero, grow in magnitude and share no bit positions, so the last one has the sum's sign.
 * Zero has no terms. Each function returns the number of terms that it wrote; outputs may not alias
 * inputs. */
#ifndef TRIGON_EXACT_EXPANSION_H
#define TRIGON_EXACT_EXPANSION_H

#include "trigon/geometry.h"

/* The most terms in a difference of doubles, and in a cross or dot product of such differences. */
enum {
    DIFFERENCE_TERMS = 2,
    CROSS_TERMS = 16
};

/* a + b, in up to a_count + b_count terms. */
size_t expansion_add(const double *a, size_t a_count, const double *b, size_t b_count, double *result);
/* a x factor, in up to 2 x count terms. */
size_t expansion_scale(const double *a, size_t count, double factor, double *result);
/* a x b, in up to n = 2 x a_count x b_count terms. `scratch` has room for n + 2 x a_count. */
size_t expansion_multiply(const double *a, size_t a_count, const double *b, size_t b_count, double *result,
                          double *scratch);

/* (b - a) x (d - c) and (b - a) . (d - c), in up to CROSS_TERMS terms. */
size_t expansion_cross(trigon_point a, trigon_point b, trigon_point c, trigon_point d, double *result);
size_t expansion_dot(trigon_point a, trigon_point b, trigon_point c, trigon_point d, double *result);

/* The value, to within a few ulps. */
double expansion_estimate(const double *terms, size_t count);

static inline int expansion_sign(const double *terms, size_t count) {
    return count == 0 ? 0 : terms[count - 1] > 0 ? 1 : -1;
}

#endif
