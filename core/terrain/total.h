/* A sum of magnitudes that does not depend on their order: each is added exactly, in fixed point, to the bin
 * of its exponent. This is Kulisch's long accumulator, with the carries left in the bins. */
#ifndef TRIGON_TERRAIN_TOTAL_H
#define TRIGON_TERRAIN_TOTAL_H

#include <math.h>
#include <stdint.h>
#include <string.h>

enum {
    TOTAL_BINS = 64,
    TOTAL_BIN_EXPONENTS = 32, /* so a term has under 85 bits, and a bin has room for 2^43 terms */
    TOTAL_FRACTION_BITS = 52,
    TOTAL_BIAS = 1023
};

__extension__ typedef unsigned __int128 total_bin;

/* Starts as zeros. */
typedef struct exact_total {
    total_bin bins[TOTAL_BINS];
} exact_total;

/* Ignores the sign. A subnormal term counts as 0. */
static inline void total_add(exact_total *total, double term) {
    uint64_t bits = 0, unit = UINT64_C(1) << TOTAL_FRACTION_BITS;
    memcpy(&bits, &term, sizeof bits);
    uint64_t exponent = bits >> TOTAL_FRACTION_BITS & 0x7FF;
    uint64_t significand = exponent ? (bits & (unit - 1)) | unit : 0;
    total->bins[exponent / TOTAL_BIN_EXPONENTS] +=
        (total_bin)significand * (UINT64_C(1) << exponent % TOTAL_BIN_EXPONENTS);
}

static inline void total_merge(exact_total *total, const exact_total *other) {
    for (int bin = 0; bin < TOTAL_BINS; bin++)
        total->bins[bin] += other->bins[bin];
}

static inline double total_value(const exact_total *total) {
    double sum = 0;
    for (int bin = 0; bin < TOTAL_BINS; bin++)
        sum += ldexp((double)total->bins[bin], bin * TOTAL_BIN_EXPONENTS - TOTAL_BIAS - TOTAL_FRACTION_BITS);
    return sum;
}

#endif
