/* The separating axis test, of one triangle against sixteen squares: the two axes, then each side's line. */
#include "core/locate/cell.h"
#include "core/locate/facet.h"

typedef float four_floats __attribute__((vector_size(16)));
typedef int32_t four_masks __attribute__((vector_size(16)));

/* A float below can change a verdict only while it is under 16 child sides or, for a line's value, that times
 * |a| + |b|. Each carries under eight roundings of 2^-24. */
#define FLOAT_ERROR 0x1p-15

static const four_floats MIDDLES = {0.5F, 1.5F, 2.5F, 3.5F};
static const four_masks COLUMN_BITS = {0x1111, 0x2222, 0x4444, 0x8888};
static const four_masks ROW_BITS = {0x000f, 0x00f0, 0x0f00, 0xf000};

cell_sieve cell_sieve_make(grid_cell cell, double margin) {
    double per_quantum = 4 / (double)((int64_t)1 << cell.bits);
    return (cell_sieve){{(double)(int64_t)cell.corner.x, (double)(int64_t)cell.corner.y},
                        per_quantum,
                        (float)lesser(margin * per_quantum * (1 + FLOAT_ERROR) + FLOAT_ERROR, 0x1p60)};
}

static inline uint32_t join_lanes(four_masks lanes) {
    lanes |= __builtin_shufflevector(lanes, lanes, 2, 3, 0, 1);
    lanes |= __builtin_shufflevector(lanes, lanes, 1, 0, 3, 2);
    return (uint32_t)lanes[0];
}

/* The children whose middles are within `reach` of a box. */
static inline uint32_t box_children(trigon_box box, float reach) {
    four_masks columns = (MIDDLES + reach >= (float)box.min.x) & (MIDDLES - reach <= (float)box.max.x);
    four_masks rows = (MIDDLES + reach >= (float)box.min.y) & (MIDDLES - reach <= (float)box.max.y);
    return join_lanes(columns & COLUMN_BITS) & join_lanes(rows & ROW_BITS);
}

/* In the low 16 bits, the children that reach the left of the line through two points; in the high 16, those
 * that reach its right. */
static inline uint32_t line_children(trigon_point from, trigon_point to, float reach) {
    double a = from.y - to.y, b = to.x - from.x;
    float bound = (float)(fabs(a) + fabs(b)) * reach;
    four_floats values = MIDDLES * (float)a + (float)(b * (0.5 - from.y) - a * from.x);
    four_masks found = {0};
#pragma GCC unroll 4
    for (int row = 0; row < 4; row++) {
        four_masks bits = COLUMN_BITS & ROW_BITS[row];
        four_masks high_bits = (four_masks)((uint32_t __attribute__((vector_size(16))))bits << 16);
        found |= ((values >= -bound) & bits) | ((values <= bound) & high_bits);
        values += (float)b;
    }
    return join_lanes(found);
}

static inline trigon_point in_children(const cell_sieve *sieve, trigon_point quanta) {
    return (trigon_point){(quanta.x - sieve->corner.x) * sieve->per_quantum,
                          (quanta.y - sieve->corner.y) * sieve->per_quantum};
}

uint32_t cell_sieve_line(const cell_sieve *sieve, fixed_point from, fixed_point to) {
    return line_children(in_children(sieve, fixed_point_value(from)),
                         in_children(sieve, fixed_point_value(to)), 0.5F + sieve->margin);
}

cell_contact cell_sieve_test(const cell_sieve *sieve, const facet *item) {
    trigon_point corners[3];
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++)
        corners[i] = in_children(sieve, item->corners[i]);
    float reach = 0.5F + sieve->margin;
    trigon_box box = box_add(box_of_segment(corners[0], corners[1]), corners[2]);
    uint32_t area = box_children(box, reach), rings = 0;
    if ((area & (area - 1)) == 0 && box.min.x > 0 && box.min.y > 0 && box.max.x < 4 && box.max.y < 4 &&
        sieve->margin > 0)
        return (cell_contact){(uint16_t)area, (uint16_t)(item->ring_sides ? area : 0)};
#pragma GCC unroll 3
    for (uint32_t side = 0; side < 3; side++) {
        trigon_point from = corners[side], to = corners[(side + 1) % 3];
        uint32_t reached = line_children(from, to, reach), along_ring = 0 - (item->ring_sides >> side & 1);
        area &= reached;
        rings |= along_ring & reached >> 16 & box_children(box_of_segment(from, to), reach);
    }
    return (cell_contact){(uint16_t)area,
                          (uint16_t)(item->ring_sides == FACET_UNKNOWN ? area : rings & area)};
}
