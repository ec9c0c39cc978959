/* The commonest coordinates, such as -73.985664, read whole in one vector. */
#ifndef TRIGON_API_JSON_SHORT_DECIMAL_H
#define TRIGON_API_JSON_SHORT_DECIMAL_H

#include "api/formats/json/decimal.h"

/* This many bytes must be readable from the start of a number. */
#define SHORT_DECIMAL_BYTES 16

#ifdef __SSE2__
#include <emmintrin.h>

/* Ones in the first `count` bytes. */
static inline __m128i first_bytes(size_t count) {
    static const int8_t window[32] = {-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1};
    return _mm_loadu_si128((const __m128i *)(window + 16 - count));
}

/* The number that sixteen digits make, each in a byte. */
static inline int64_t join_digits(__m128i digits) {
    __m128i twos = _mm_srli_epi16(_mm_mullo_epi16(digits, _mm_set1_epi16(10 << 8 | 1)), 8);
    __m128i fours = _mm_madd_epi16(twos, _mm_set1_epi32(1 << 16 | 100));
    __m128i eights = _mm_madd_epi16(_mm_packs_epi32(fours, fours), _mm_set1_epi32(1 << 16 | 10000));
    uint64_t both = (uint64_t)_mm_cvtsi128_si64(eights);
    return (int64_t)((both & UINT32_MAX) * 100000000 + (both >> 32));
}

/* Reads a JSON number of up to 15 bytes as far as any exponent, and returns where it stopped. Returns NULL
 * for anything else.
 *
 * The whole part moves up a byte, over the point, and zeros follow the last digit. That makes a number under
 * 10^15, so it and its power of ten are exact, and one division rounds correctly. */
static inline const char *short_decimal_read(const char *begin, double *value) {
    static const double divisors[2][16] = {
        {1e15, 1e14, 1e13, 1e12, 1e11, 1e10, 1e9, 1e8, 1e7, 1e6, 1e5, 1e4, 1e3, 1e2, 1e1, 1e0},
        {-1e15, -1e14, -1e13, -1e12, -1e11, -1e10, -1e9, -1e8, -1e7, -1e6, -1e5, -1e4, -1e3, -1e2, -1e1,
         -1e0}};
    __m128i bytes = _mm_sub_epi8(_mm_loadu_si128((const __m128i *)begin), _mm_set1_epi8('0'));
    __m128i are_digits = _mm_cmpeq_epi8(_mm_min_epu8(bytes, _mm_set1_epi8(9)), bytes);
    uint32_t negative = *begin == '-', others = ~((uint32_t)_mm_movemask_epi8(are_digits) | negative);
    size_t point = (size_t)__builtin_ctz(others), end = point;
    if (point < SHORT_DECIMAL_BYTES && begin[point] == '.')
        end = (size_t)__builtin_ctz(others & (others - 1));
    if ((end >= SHORT_DECIMAL_BYTES) | (point == negative) | (end == point + 1) |
        ((begin[negative] == '0') & (point > negative + 1)))
        return NULL;
    __m128i digits = _mm_and_si128(_mm_and_si128(bytes, are_digits), first_bytes(end));
    __m128i whole = _mm_and_si128(digits, first_bytes(point));
    digits = _mm_or_si128(_mm_slli_si128(whole, 1), _mm_xor_si128(digits, whole));
    *value = (double)join_digits(digits) / divisors[negative][point];
    return begin + end;
}
#else
static inline const char *short_decimal_read(const char *begin, double *value) {
    (void)begin;
    (void)value;
    return NULL;
}
#endif

#endif
