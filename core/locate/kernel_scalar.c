/* The kernel in plain C, which defines what the others must give. */
#include "core/locate/kernel.h"

static bool place_points(const grid_frame *frame, const trigon_point *points, size_t count,
                         fixed_point *places) {
    bool too_large = false;
    for (size_t i = 0; i < count; i++) {
        too_large |= (fabs(points[i].x) > TRIGON_MAX_MAGNITUDE) | (fabs(points[i].y) > TRIGON_MAX_MAGNITUDE);
        places[i] = frame_place(frame, points[i]);
    }
    return too_large;
}

static uint64_t spread(uint64_t bytes) {
    return (bytes & 0x00ff00ffU) | (bytes & 0xff00ff00U) << 24;
}

/* Whether no byte of `box` is above the same byte of `point`. Bytes are spread out so that each subtraction
 * has a bit of its own to borrow. */
static bool box_admits(uint64_t box, uint64_t point) {
    const uint64_t spare_bits = 0x0100010001000100U;
    uint64_t difference = (spread(point) | spare_bits) - spread(box);
    return (difference & spare_bits) == spare_bits;
}

static int32_t least_side(const leaf_probe *probe, uint32_t row) {
    int32_t least = INT32_MAX;
    for (size_t side = 0; side < 3; side++) {
        uint32_t slope = leaf_words(probe->leaf, COLUMN_SLOPE + side)[row];
        int32_t value = (int16_t)slope * (int16_t)probe->steps +
                        (int16_t)(slope >> 16) * (int16_t)(probe->steps >> 16) +
                        (int32_t)leaf_words(probe->leaf, COLUMN_OFFSET + side)[row];
        least = value < least ? value : least;
    }
    return least;
}

static void test_probes(const leaf_probe *probes, size_t count, leaf_verdict *verdicts) {
    for (size_t i = 0; i < count; i++) {
        const grid_leaf *leaf = probes[i].leaf;
        uint32_t boxed = 0, maybe = 0, sure = 0;
        for (uint32_t row = 0; row < leaf->count; row++)
            boxed |= (uint32_t)box_admits(leaf_words(leaf, COLUMN_BOX)[row], probes[i].box) << row;
        for (; boxed; boxed &= boxed - 1) {
            uint32_t row = (uint32_t)__builtin_ctz(boxed);
            int32_t least = least_side(&probes[i], row);
            maybe |= (uint32_t)(least >= 0) << row;
            sure |= (uint32_t)(least > LEAF_SURE) << row;
        }
        verdicts[i] = (leaf_verdict){maybe, sure};
    }
}

static inline run_crossings cross_run(const trigon_point *vertices, uint32_t edges, trigon_point point) {
    run_crossings found = {0};
    uint32_t level = 0;
    for (uint32_t i = 0; i < edges; i++)
        level |= (uint32_t)((vertices[i].y - point.y) * (vertices[i + 1].y - point.y) <= 0) << i;
    for (; level; level &= level - 1) {
        const trigon_point *ends = vertices + __builtin_ctz(level);
        trigon_point a = {ends[0].x - point.x, ends[0].y - point.y};
        trigon_point b = {ends[1].x - point.x, ends[1].y - point.y};
        double left = a.x * b.y, right = a.y * b.x, value = left - right;
        found.odd ^= ((a.y > 0) ^ (b.y > 0)) & ((a.y > 0) ^ (value > 0));
        found.doubt |= fabs(value) <= CROSS_ERROR * (fabs(left) + fabs(right));
    }
    return found;
}

static void cross_probes(const trigon_point *vertices, const leaf_probe *probes, const trigon_point *points,
                         size_t count, leaf_verdict *verdicts) {
    for (size_t i = 0; i < count; i++)
        verdicts[i] = runs_judge(probes[i].leaf, vertices, points[i], cross_run);
}

const locate_kernel kernel_scalar = {place_points, test_probes, cross_probes};
