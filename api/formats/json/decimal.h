/* JSON numbers, read eight digits at a time. Plain decimals of up to 19 digits are rounded here, and
 * number_parse takes the rest. The text must be followed by at least eight readable bytes. */
#ifndef TRIGON_API_JSON_DECIMAL_H
#define TRIGON_API_JSON_DECIMAL_H

#include "api/base/number.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words and binary bodies are read little-endian");

#define DECIMAL_MAX_DIGITS 19   /* always fit in 64 bits */
#define DECIMAL_EXACT_DIGITS 15 /* always fit in a double */

/* Appends a run of digits to *digits, modulo 2^64, and returns the run's end. */
static inline const char *decimal_read_digits(const char *at, uint64_t *digits) {
    static const uint32_t scales[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    for (;; at += 8) {
        uint64_t word;
        memcpy(&word, at, sizeof word);
        word ^= 0x3030303030303030U;
        /* A byte's top bit is set if it is over 9. Carries spoil only the bytes after the first such. */
        uint64_t others = ((word + 0x7676767676767676U) | word) & 0x8080808080808080U;
        unsigned count = others ? (unsigned)__builtin_ctzll(others) / 8 : 8;
        unsigned half_shift = 32 - 4 * count;
        word = word << half_shift << half_shift;
        word = (word * (10 << 8 | 1)) >> 8 & 0x00FF00FF00FF00FFU;
        word = (word * (100 << 16 | 1)) >> 16 & 0x0000FFFF0000FFFFU;
        word = (word * (10000ULL << 32 | 1)) >> 32;
        *digits = *digits * scales[count] + word;
        if (others)
            return at + count;
    }
}

__extension__ typedef unsigned __int128 decimal_product;

/* A negative power of ten is `factor` 2^(-63 - `bits`), with the factor rounded down and its top bit set. */
typedef struct decimal_reciprocal {
    uint64_t factor, bits;
} decimal_reciprocal;

#define DECIMAL_BITS(power) (63 - __builtin_clzll(2 * (uint64_t)(power)-1))
#define DECIMAL_RECIPROCAL(power)                                                                            \
    {                                                                                                        \
        (uint64_t)(((decimal_product)1 << (63 + DECIMAL_BITS(power))) / (uint64_t)(power)),                  \
            DECIMAL_BITS(power)                                                                              \
    }
#define DECIMAL_RECIPROCALS(power)                                                                           \
    DECIMAL_RECIPROCAL(power), DECIMAL_RECIPROCAL((power)*10), DECIMAL_RECIPROCAL((power)*100)

/* Rounds digits / 10^places correctly, or returns false. `count` is the number of digits.
 *
 * Where both operands are exact, so is the one rounded division. Otherwise the digits, shifted to fill a
 * word, are multiplied by the reciprocal. The product's high word is less than 2 below the truth and has 10
 * or 11 bits to spare, which decide the rounding unless they are a half or one under it. */
static inline bool decimal_divide(uint64_t digits, size_t count, size_t places, double *value) {
    static const double tens[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                  1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
    static const decimal_reciprocal reciprocals[DECIMAL_MAX_DIGITS] = {
        DECIMAL_RECIPROCAL(1),
        DECIMAL_RECIPROCALS(10ULL),
        DECIMAL_RECIPROCALS(10000ULL),
        DECIMAL_RECIPROCALS(10000000ULL),
        DECIMAL_RECIPROCALS(10000000000ULL),
        DECIMAL_RECIPROCALS(10000000000000ULL),
        DECIMAL_RECIPROCALS(10000000000000000ULL)};
    if (count <= DECIMAL_EXACT_DIGITS) {
        *value = (double)(int64_t)digits / tens[places];
        return true;
    }
    if (count > DECIMAL_MAX_DIGITS || digits == 0)
        return false;
    uint64_t zeros = (uint64_t)__builtin_clzll(digits);
    uint64_t high = (uint64_t)((decimal_product)(digits << zeros) * reciprocals[places].factor >> 64);
    uint64_t spare = 10 + (high >> 63), half = 1ULL << (spare - 1);
    if (((high + 1 - half) & (2 * half - 1)) < 2)
        return false;
    uint64_t exponent = 1075 + spare - zeros - reciprocals[places].bits;
    uint64_t bits = (exponent << 52) + (((high >> (spare - 1)) + 1) >> 1);
    memcpy(value, &bits, sizeof bits);
    return true;
}

/* Reads the JSON number at `begin` and returns its end, or NULL if there is none. With a NULL `value` it
 * only checks the syntax. */
__attribute__((always_inline)) static inline const char *decimal_read(const char *begin, double *value) {
    static const double signs[] = {1, -1};
    bool negative = *begin == '-';
    const char *first = begin + negative;
    uint64_t digits = 0;
    const char *at = decimal_read_digits(first, &digits);
    size_t whole = (size_t)(at - first);
    if (whole == 0 || ((*first == '0') & (whole > 1)))
        return NULL;
    size_t places = 0;
    if (*at == '.') {
        first = at + 1;
        at = decimal_read_digits(first, &digits);
        places = (size_t)(at - first);
        if (places == 0)
            return NULL;
    }
    if ((*at | 0x20) == 'e') {
        first = at + 1 + (at[1] == '+' || at[1] == '-');
        at = decimal_read_digits(first, &digits);
        if (at == first)
            return NULL;
    } else if (value && decimal_divide(digits, whole + places, places, value)) {
        *value *= signs[negative];
        return at;
    }
    return value ? number_parse(begin, at, value) : at;
}

#endif
