#include "core/locate/leaf.h"
#include "core/locate/facet.h"

/* |A x + B y| is at most 2^29, so an offset clamped to this keeps its verdict and the sum fits 32 bits. */
#define OFFSET_LIMIT 0x1p30

static inline uint32_t rounded(double value) {
    return (uint32_t)lrint(value);
}

/* Which 256th of the cell a position in steps falls in. */
static inline uint32_t coarse(double steps) {
    return (uint32_t)lesser(greater((steps + LEAF_HALF) * (128.0 / LEAF_HALF), 0), 255);
}

/* Widened by a step for slack, and by half a step because positions count from the middle of one. */
static inline uint32_t pack_box(const trigon_point corners[3]) {
    trigon_box box = box_widen(box_add(box_of_segment(corners[0], corners[1]), corners[2]), 1.5);
    return coarse(box.min.x) | coarse(box.min.y) << 8 | (255 - coarse(box.max.x)) << 16 |
           (255 - coarse(box.max.y)) << 24;
}

void leaf_prepare(grid_leaf *leaf, size_t row, fixed_point corner, const facet *item, uint32_t region) {
    double step = (double)((int64_t)1 << leaf->step_bits), per_quantum = 1 / step;
    trigon_point middle = {(double)(int64_t)corner.x + (LEAF_HALF + 0.5) * step,
                           (double)(int64_t)corner.y + (LEAF_HALF + 0.5) * step};
    size_t count = leaf->count;
    uint32_t *words = (uint32_t *)(leaf + 1) + row;
    trigon_point corners[3];
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++)
        corners[i] = (trigon_point){(item->corners[i].x - middle.x) * per_quantum,
                                    (item->corners[i].y - middle.y) * per_quantum};
    words[COLUMN_REGION * count] = region;
    words[COLUMN_BOX * count] = pack_box(corners);
    /* A side of an unknown facet, or of no length, gets A = B = 0, which is in doubt everywhere. */
    double norm = item->ring_sides == FACET_UNKNOWN ? 0 : LEAF_NORM;
#pragma GCC unroll 3
    for (size_t side = 0; side < 3; side++) {
        trigon_point from = corners[side], to = corners[(side + 1) % 3];
        double a = from.y - to.y, b = to.x - from.x;
        double scale = norm / greater(fabs(a) + fabs(b), per_quantum);
        double offset = LEAF_ERROR - (a * from.x + b * from.y) * scale;
        words[(COLUMN_SLOPE + side) * count] = (rounded(a * scale) & 0xffff) | rounded(b * scale) << 16;
        words[(COLUMN_OFFSET + side) * count] = rounded(lesser(greater(offset, -OFFSET_LIMIT), OFFSET_LIMIT));
    }
}
