/* The kernel for AVX2: two points, four edges or eight triangles, to a vector. */
#include "core/locate/kernel.h"

#if defined(__x86_64__) || defined(KERNEL_EMULATED)
#ifndef KERNEL_EMULATED
#include <immintrin.h>
#endif

#define AVX2 KERNEL_TARGET("avx2")

AVX2 static bool place_points(const grid_frame *frame, const trigon_point *points, size_t count,
                              fixed_point *places) {
    __m256d origin = _mm256_setr_pd(frame->origin.x, frame->origin.y, frame->origin.x, frame->origin.y);
    __m256d limit = _mm256_setr_pd(frame->limit.x, frame->limit.y, frame->limit.x, frame->limit.y);
    __m256d scale = _mm256_set1_pd(frame->scale), bias = _mm256_set1_pd(FRAME_BIAS);
    __m256d largest = _mm256_setzero_pd();
    size_t done = 0;
    for (; done + 2 <= count; done += 2) {
        __m256d values = _mm256_loadu_pd(&points[done].x);
        __m256d sizes = _mm256_andnot_pd(_mm256_set1_pd(-0.0), values);
        __m256d tiny = _mm256_cmp_pd(sizes, _mm256_set1_pd(TRIGON_MIN_MAGNITUDE), _CMP_LT_OQ);
        /* The maximum is its second operand if the first is NaN. */
        largest = _mm256_max_pd(sizes, largest);
        values = _mm256_mul_pd(_mm256_sub_pd(_mm256_andnot_pd(tiny, values), origin), scale);
        values =
            _mm256_min_pd(_mm256_max_pd(_mm256_add_pd(values, _mm256_set1_pd(FRAME_START)), bias), limit);
        _mm256_storeu_si256((__m256i *)&places[done],
                            _mm256_sub_epi64(_mm256_castpd_si256(values), _mm256_castpd_si256(bias)));
    }
    int too_large =
        _mm256_movemask_pd(_mm256_cmp_pd(largest, _mm256_set1_pd(TRIGON_MAX_MAGNITUDE), _CMP_GT_OQ));
    return kernel_scalar.place(frame, points + done, count - done, places + done) || too_large;
}

AVX2 static inline __m256i load_rows(const grid_leaf *leaf, size_t column, uint32_t row) {
    return _mm256_loadu_si256((const __m256i *)(leaf_words(leaf, column) + row));
}

AVX2 static inline __m256i side_values(const grid_leaf *leaf, size_t side, uint32_t row, __m256i steps) {
    return _mm256_add_epi32(_mm256_madd_epi16(load_rows(leaf, COLUMN_SLOPE + side, row), steps),
                            load_rows(leaf, COLUMN_OFFSET + side, row));
}

AVX2 static inline uint32_t sign_bits(__m256i lanes) {
    return (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(lanes));
}

AVX2 static void test_probes(const leaf_probe *probes, size_t count, leaf_verdict *verdicts) {
    for (size_t i = 0; i < count; i++) {
        const grid_leaf *leaf = probes[i].leaf;
        __m256i steps = _mm256_set1_epi32((int32_t)probes[i].steps);
        __m256i box = _mm256_set1_epi32((int32_t)probes[i].box);
        uint32_t maybe = 0, sure = 0;
        for (uint32_t row = 0; row < leaf->count; row += 8) {
            __m256i excess = _mm256_subs_epu8(load_rows(leaf, COLUMN_BOX, row), box);
            __m256i least = _mm256_min_epi32(
                _mm256_min_epi32(side_values(leaf, 0, row, steps), side_values(leaf, 1, row, steps)),
                side_values(leaf, 2, row, steps));
            __m256i boxed = _mm256_cmpeq_epi32(excess, _mm256_setzero_si256());
            maybe |= sign_bits(_mm256_andnot_si256(least, boxed)) << row;
            sure |= sign_bits(_mm256_cmpgt_epi32(least, _mm256_set1_epi32(LEAF_SURE))) << row;
        }
        verdicts[i] = leaf_verdict_make(leaf, maybe, sure);
    }
}

AVX2 static inline __m256d load_relative(const trigon_point *vertices, __m256d point) {
    return _mm256_sub_pd(_mm256_loadu_pd(&vertices->x), point);
}

AVX2 static inline run_crossings cross_run(const trigon_point *vertices, uint32_t edges, trigon_point point) {
    __m256d origin = _mm256_setr_pd(point.x, point.y, point.x, point.y);
    __m256d zero = _mm256_setzero_pd(), sign = _mm256_set1_pd(-0.0), odd = zero, doubt = zero;
    for (uint32_t first = 0; first < edges; first += 4, vertices += 4) {
        __m256d a_low = load_relative(vertices, origin), a_high = load_relative(vertices + 2, origin);
        __m256d b_low = load_relative(vertices + 1, origin), b_high = load_relative(vertices + 3, origin);
        /* Unpacking leaves the edges in this order. */
        __m256d real = _mm256_cmp_pd(_mm256_setr_pd(0, 2, 1, 3), _mm256_set1_pd(edges - first), _CMP_LT_OQ);
        __m256d ay = _mm256_unpackhi_pd(a_low, a_high), by = _mm256_unpackhi_pd(b_low, b_high);
        __m256d left = _mm256_mul_pd(_mm256_unpacklo_pd(a_low, a_high), by);
        __m256d right = _mm256_mul_pd(ay, _mm256_unpacklo_pd(b_low, b_high));
        __m256d value = _mm256_sub_pd(left, right);
        __m256d size = _mm256_add_pd(_mm256_andnot_pd(sign, left), _mm256_andnot_pd(sign, right));
        __m256d bound = _mm256_mul_pd(size, _mm256_set1_pd(CROSS_ERROR));
        __m256d level = _mm256_and_pd(real, _mm256_cmp_pd(_mm256_mul_pd(ay, by), zero, _CMP_LE_OQ));
        __m256d above = _mm256_cmp_pd(ay, zero, _CMP_GT_OQ);
        __m256d crosses = _mm256_and_pd(_mm256_xor_pd(above, _mm256_cmp_pd(by, zero, _CMP_GT_OQ)),
                                        _mm256_xor_pd(above, _mm256_cmp_pd(value, zero, _CMP_GT_OQ)));
        __m256d close = _mm256_cmp_pd(_mm256_andnot_pd(sign, value), bound, _CMP_LE_OQ);
        odd = _mm256_xor_pd(odd, _mm256_and_pd(real, crosses));
        doubt = _mm256_or_pd(doubt, _mm256_and_pd(level, close));
    }
    return (run_crossings){(uint32_t)__builtin_parity((uint32_t)_mm256_movemask_pd(odd)),
                           _mm256_movemask_pd(doubt) != 0};
}

AVX2 static void cross_probes(const trigon_point *vertices, const leaf_probe *probes,
                              const trigon_point *points, size_t count, leaf_verdict *verdicts) {
    for (size_t i = 0; i < count; i++)
        verdicts[i] = runs_judge(probes[i].leaf, vertices, points[i], cross_run);
}

const locate_kernel kernel_avx2 = {place_points, test_probes, cross_probes};
#endif
