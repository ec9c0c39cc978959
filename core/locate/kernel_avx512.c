/* The kernel for AVX-512: four points, eight edges or sixteen triangles, to a vector. */
#include "core/locate/kernel.h"

#if defined(__x86_64__) || defined(KERNEL_EMULATED)
#ifndef KERNEL_EMULATED
#include <immintrin.h>
#endif

#define AVX512 KERNEL_TARGET("avx512f,avx512bw")

AVX512 static bool place_points(const grid_frame *frame, const trigon_point *points, size_t count,
                                fixed_point *places) {
    __m512d origin = _mm512_set4_pd(frame->origin.y, frame->origin.x, frame->origin.y, frame->origin.x);
    __m512d limit = _mm512_set4_pd(frame->limit.y, frame->limit.x, frame->limit.y, frame->limit.x);
    __m512d scale = _mm512_set1_pd(frame->scale), bias = _mm512_set1_pd(FRAME_BIAS);
    __m512d largest = _mm512_setzero_pd();
    size_t done = 0;
    for (; done + 4 <= count; done += 4) {
        __m512d values = _mm512_loadu_pd(&points[done].x), sizes = _mm512_abs_pd(values);
        uint8_t tiny = _mm512_cmp_pd_mask(sizes, _mm512_set1_pd(TRIGON_MIN_MAGNITUDE), _CMP_LT_OQ);
        /* The maximum is its second operand if the first is NaN. */
        largest = _mm512_max_pd(sizes, largest);
        values = _mm512_mask_mov_pd(values, tiny, _mm512_setzero_pd());
        values = _mm512_mul_pd(_mm512_sub_pd(values, origin), scale);
        values =
            _mm512_min_pd(_mm512_max_pd(_mm512_add_pd(values, _mm512_set1_pd(FRAME_START)), bias), limit);
        _mm512_storeu_si512(&places[done],
                            _mm512_sub_epi64(_mm512_castpd_si512(values), _mm512_castpd_si512(bias)));
    }
    uint8_t too_large = _mm512_cmp_pd_mask(largest, _mm512_set1_pd(TRIGON_MAX_MAGNITUDE), _CMP_GT_OQ);
    return kernel_scalar.place(frame, points + done, count - done, places + done) || too_large;
}

AVX512 static inline __m512i load_rows(const grid_leaf *leaf, size_t column, uint32_t row) {
    return _mm512_loadu_si512(leaf_words(leaf, column) + row);
}

AVX512 static inline __m512i side_values(const grid_leaf *leaf, size_t side, uint32_t row, __m512i steps) {
    return _mm512_add_epi32(_mm512_madd_epi16(load_rows(leaf, COLUMN_SLOPE + side, row), steps),
                            load_rows(leaf, COLUMN_OFFSET + side, row));
}

AVX512 static void test_probes(const leaf_probe *probes, size_t count, leaf_verdict *verdicts) {
    for (size_t i = 0; i < count; i++) {
        const grid_leaf *leaf = probes[i].leaf;
        __m512i steps = _mm512_set1_epi32((int32_t)probes[i].steps);
        __m512i box = _mm512_set1_epi32((int32_t)probes[i].box);
        uint32_t maybe = 0, sure = 0;
        for (uint32_t row = 0; row < leaf->count; row += 16) {
            __m512i excess = _mm512_subs_epu8(load_rows(leaf, COLUMN_BOX, row), box);
            __m512i least = _mm512_min_epi32(
                _mm512_min_epi32(side_values(leaf, 0, row, steps), side_values(leaf, 1, row, steps)),
                side_values(leaf, 2, row, steps));
            uint16_t boxed = _mm512_cmpeq_epi32_mask(excess, _mm512_setzero_si512());
            maybe |= (uint32_t)_mm512_mask_cmpgt_epi32_mask(boxed, least, _mm512_set1_epi32(-1)) << row;
            sure |= (uint32_t)_mm512_cmpgt_epi32_mask(least, _mm512_set1_epi32(LEAF_SURE)) << row;
        }
        verdicts[i] = leaf_verdict_make(leaf, maybe, sure);
    }
}

AVX512 static inline __m512d load_relative(const trigon_point *vertices, __m512d point) {
    return _mm512_sub_pd(_mm512_loadu_pd(&vertices->x), point);
}

AVX512 static inline run_crossings cross_run(const trigon_point *vertices, uint32_t edges,
                                             trigon_point point) {
    /* Unpacking leaves the edges in the order 0, 4, 1, 5, 2, 6, 3, 7. */
    static const uint8_t lanes_of_first[RUN_EDGES + 1] = {0, 0x01, 0x05, 0x15, 0x55, 0x57, 0x5f, 0x7f, 0xff};
    __m512d origin = _mm512_set4_pd(point.y, point.x, point.y, point.x), zero = _mm512_setzero_pd();
    __m512d a_low = load_relative(vertices, origin), a_high = load_relative(vertices + 4, origin);
    __m512d b_low = load_relative(vertices + 1, origin), b_high = load_relative(vertices + 5, origin);
    __m512d ay = _mm512_unpackhi_pd(a_low, a_high), by = _mm512_unpackhi_pd(b_low, b_high);
    __m512d left = _mm512_mul_pd(_mm512_unpacklo_pd(a_low, a_high), by);
    __m512d right = _mm512_mul_pd(ay, _mm512_unpacklo_pd(b_low, b_high));
    __m512d value = _mm512_sub_pd(left, right);
    __m512d bound =
        _mm512_mul_pd(_mm512_add_pd(_mm512_abs_pd(left), _mm512_abs_pd(right)), _mm512_set1_pd(CROSS_ERROR));
    uint32_t real = lanes_of_first[edges], above = _mm512_cmp_pd_mask(ay, zero, _CMP_GT_OQ);
    uint32_t crosses = (above ^ _mm512_cmp_pd_mask(by, zero, _CMP_GT_OQ)) &
                       (above ^ _mm512_cmp_pd_mask(value, zero, _CMP_GT_OQ));
    uint32_t doubt = _mm512_cmp_pd_mask(_mm512_mul_pd(ay, by), zero, _CMP_LE_OQ) &
                     _mm512_cmp_pd_mask(_mm512_abs_pd(value), bound, _CMP_LE_OQ);
    return (run_crossings){(uint32_t)__builtin_parity(crosses & real), (doubt & real) != 0};
}

AVX512 static void cross_probes(const trigon_point *vertices, const leaf_probe *probes,
                                const trigon_point *points, size_t count, leaf_verdict *verdicts) {
    for (size_t i = 0; i < count; i++)
        verdicts[i] = runs_judge(probes[i].leaf, vertices, points[i], cross_run);
}

const locate_kernel kernel_avx512 = {place_points, test_probes, cross_probes};
#endif
