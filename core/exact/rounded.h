/* Sums and products together with their rounding errors. */
#ifndef TRIGON_EXACT_ROUNDED_H
#define TRIGON_EXACT_ROUNDED_H

/* A rounded result and what the rounding lost: value + error is exact. */
typedef struct {
    double value, error;
} rounded;

/* Knuth's Two-Sum. */
static inline rounded add_exactly(double a, double b) {
    double sum = a + b, b_virtual = sum - a, a_virtual = sum - b_virtual;
    return (rounded){sum, (a - a_virtual) + (b - b_virtual)};
}

/* Veltkamp's split into two halves of at most 26 significant bits each, so that products of halves are
 * exact. */
static inline rounded halve(double a) {
    double spread = a * (0x1p27 + 1), high = spread - (spread - a);
    return (rounded){high, a - high};
}

/* Dekker's Two-Product. */
static inline rounded multiply_exactly(double a, double b) {
    rounded left = halve(a), right = halve(b);
    double product = a * b;
    double lost = left.value * right.value - product + left.error * right.value + left.value * right.error;
    return (rounded){product, lost + left.error * right.error};
}

#endif
