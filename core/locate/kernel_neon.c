/* The kernel for NEON: one point, two edges or four triangles, to a vector. */
#include "core/locate/kernel.h"

#if defined(__aarch64__) || defined(KERNEL_EMULATED)
#ifndef KERNEL_EMULATED
#include <arm_neon.h>
#endif

static bool place_points(const grid_frame *frame, const trigon_point *points, size_t count,
                         fixed_point *places) {
    float64x2_t origin = vld1q_f64(&frame->origin.x), limit = vld1q_f64(&frame->limit.x);
    float64x2_t scale = vdupq_n_f64(frame->scale), bias = vdupq_n_f64(FRAME_BIAS);
    uint64x2_t too_large = vdupq_n_u64(0);
    for (size_t i = 0; i < count; i++) {
        float64x2_t values = vld1q_f64(&points[i].x), sizes = vabsq_f64(values);
        too_large = vorrq_u64(too_large, vcgtq_f64(sizes, vdupq_n_f64(TRIGON_MAX_MAGNITUDE)));
        values = vbslq_f64(vcltq_f64(sizes, vdupq_n_f64(TRIGON_MIN_MAGNITUDE)), vdupq_n_f64(0), values);
        values = vaddq_f64(vmulq_f64(vsubq_f64(values, origin), scale), vdupq_n_f64(FRAME_START));
        /* A comparison, because the maximum would keep a NaN. */
        values = vminq_f64(vbslq_f64(vcgtq_f64(values, bias), values, bias), limit);
        vst1q_u64(&places[i].x, vsubq_u64(vreinterpretq_u64_f64(values), vreinterpretq_u64_f64(bias)));
    }
    return (vgetq_lane_u64(too_large, 0) | vgetq_lane_u64(too_large, 1)) != 0;
}

static inline uint32x4_t load_rows(const grid_leaf *leaf, size_t column, uint32_t row) {
    return vld1q_u32(leaf_words(leaf, column) + row);
}

static inline int32x4_t side_values(const grid_leaf *leaf, size_t side, uint32_t row, uint32_t steps) {
    int32x4_t slopes = vreinterpretq_s32_u32(load_rows(leaf, COLUMN_SLOPE + side, row));
    int32x4_t values = vreinterpretq_s32_u32(load_rows(leaf, COLUMN_OFFSET + side, row));
    values = vmlal_s16(values, vmovn_s32(slopes), vdup_n_s16((int16_t)steps));
    return vmlal_s16(values, vshrn_n_s32(slopes, 16), vdup_n_s16((int16_t)(steps >> 16)));
}

static void test_probes(const leaf_probe *probes, size_t count, leaf_verdict *verdicts) {
    static const uint32_t first_bits[4] = {1, 2, 4, 8};
    for (size_t i = 0; i < count; i++) {
        const grid_leaf *leaf = probes[i].leaf;
        uint32_t steps = probes[i].steps;
        uint8x16_t box = vreinterpretq_u8_u32(vdupq_n_u32(probes[i].box));
        uint32x4_t bits = vld1q_u32(first_bits), maybe = vdupq_n_u32(0), sure = maybe;
        for (uint32_t row = 0; row < leaf->count; row += 4) {
            uint8x16_t excess = vqsubq_u8(vreinterpretq_u8_u32(load_rows(leaf, COLUMN_BOX, row)), box);
            int32x4_t least =
                vminq_s32(vminq_s32(side_values(leaf, 0, row, steps), side_values(leaf, 1, row, steps)),
                          side_values(leaf, 2, row, steps));
            uint32x4_t boxed = vandq_u32(vceqq_u32(vreinterpretq_u32_u8(excess), vdupq_n_u32(0)), bits);
            maybe = vorrq_u32(maybe, vandq_u32(boxed, vcgeq_s32(least, vdupq_n_s32(0))));
            sure = vorrq_u32(sure, vandq_u32(boxed, vcgtq_s32(least, vdupq_n_s32(LEAF_SURE))));
            bits = vshlq_n_u32(bits, 4);
        }
        verdicts[i] = leaf_verdict_make(leaf, vaddvq_u32(maybe), vaddvq_u32(sure));
    }
}

static inline run_crossings cross_run(const trigon_point *vertices, uint32_t edges, trigon_point point) {
    static const uint64_t first_edges[2] = {0, 1};
    float64x2_t origin = vld1q_f64(&point.x), zero = vdupq_n_f64(0);
    float64x2_t start = vsubq_f64(vld1q_f64(&vertices->x), origin);
    uint64x2_t odd = vdupq_n_u64(0), doubt = odd;
    for (uint32_t first = 0; first < edges; first += 2) {
        float64x2_t middle = vsubq_f64(vld1q_f64(&vertices[first + 1].x), origin);
        float64x2_t end = vsubq_f64(vld1q_f64(&vertices[first + 2].x), origin);
        uint64x2_t real = vcltq_u64(vld1q_u64(first_edges), vdupq_n_u64(edges - first));
        float64x2_t ay = vzip2q_f64(start, middle), by = vzip2q_f64(middle, end);
        float64x2_t left = vmulq_f64(vzip1q_f64(start, middle), by),
                    right = vmulq_f64(ay, vzip1q_f64(middle, end));
        float64x2_t value = vsubq_f64(left, right);
        float64x2_t bound = vmulq_f64(vaddq_f64(vabsq_f64(left), vabsq_f64(right)), vdupq_n_f64(CROSS_ERROR));
        uint64x2_t level = vandq_u64(real, vcleq_f64(vmulq_f64(ay, by), zero)), above = vcgtq_f64(ay, zero);
        uint64x2_t crosses =
            vandq_u64(veorq_u64(above, vcgtq_f64(by, zero)), veorq_u64(above, vcgtq_f64(value, zero)));
        odd = veorq_u64(odd, vandq_u64(real, crosses));
        doubt = vorrq_u64(doubt, vandq_u64(level, vcleq_f64(vabsq_f64(value), bound)));
        start = end;
    }
    return (run_crossings){vgetq_lane_u64(odd, 0) != vgetq_lane_u64(odd, 1),
                           (vgetq_lane_u64(doubt, 0) | vgetq_lane_u64(doubt, 1)) != 0};
}

static void cross_probes(const trigon_point *vertices, const leaf_probe *probes, const trigon_point *points,
                         size_t count, leaf_verdict *verdicts) {
    for (size_t i = 0; i < count; i++)
        verdicts[i] = runs_judge(probes[i].leaf, vertices, points[i], cross_run);
}

const locate_kernel kernel_neon = {place_points, test_probes, cross_probes};
#endif
