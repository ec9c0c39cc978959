#include "core/terrain/pieces.h"
#include "core/space/plane.h"

#include <float.h>
#include <string.h>

/* Terms are summed as whole numbers, with this for 1. */
#define FIXED_ONE 0x1p59
#define EXPONENT_BITS UINT64_C(0x7FF0000000000000)

/* How a line cuts a piece. It parts the first of `turn` from the other two, at the new corners 3 and 4. */
typedef struct cut_rule {
    uint8_t turn[3];
    uint8_t count, kept[2][3];
} cut_rule;

/* By the set of corners that are cut off. */
static const cut_rule rules[8] = {
    {{0, 1, 2}, 1, {{0, 1, 2}}},
    {{0, 1, 2}, 2, {{3, 1, 2}, {3, 2, 4}}},
    {{1, 2, 0}, 2, {{3, 2, 0}, {3, 0, 4}}},
    {{2, 0, 1}, 1, {{2, 3, 4}}},
    {{2, 0, 1}, 2, {{3, 0, 1}, {3, 1, 4}}},
    {{1, 2, 0}, 1, {{1, 3, 4}}},
    {{0, 1, 2}, 1, {{0, 3, 4}}},
    {{0, 1, 2}, 0, {{0}}},
};

/* Negative for a corner that is outside one of the triangle's sides. */
static inline double margin_of(const piece_corner *corner, int side) {
    return side == 0 ? corner->at.y : side == 1 ? corner->at.x : 1 - corner->at.x - corner->at.y;
}

static inline piece_corner corner_on_side(const piece_corner *from, const piece_corner *to, int side) {
    double share = margin_of(from, side) / (margin_of(from, side) - margin_of(to, side));
    return (piece_corner){point_between(from->at, to->at, share),
                          from->depth + share * (to->depth - from->depth)};
}

/* Returns how many pieces are kept. Makes two corners for each piece, from *next on, even if it is whole. */
__attribute__((always_inline)) static inline size_t cut_by_side(piece_corner *corners, uint32_t *next,
                                                                const overlay_piece *pieces, size_t count,
                                                                int side, overlay_piece *kept) {
    size_t kept_count = 0;
    for (size_t i = 0; i < count; i++, *next += 2) {
        const uint32_t *at = pieces[i].corners, places[5] = {at[0], at[1], at[2], *next, *next + 1};
        const cut_rule *rule = &rules[(unsigned)(margin_of(&corners[at[0]], side) < 0) +
                                      2 * (unsigned)(margin_of(&corners[at[1]], side) < 0) +
                                      4 * (unsigned)(margin_of(&corners[at[2]], side) < 0)];
        piece_corner lone = corners[at[rule->turn[0]]];
        corners[*next] = corner_on_side(&lone, &corners[at[rule->turn[1]]], side);
        corners[*next + 1] = corner_on_side(&lone, &corners[at[rule->turn[2]]], side);
        for (size_t k = 0; k < 2; k++)
            for (size_t corner = 0; corner < 3; corner++)
                kept[kept_count + k].corners[corner] = places[rule->kept[k][corner]];
        kept_count += rule->count;
    }
    return kept_count;
}

void pieces_clip(piece_batch *batch) {
    overlay_piece once[PIECES_MOST / 4], twice[PIECES_MOST / 2];
    uint32_t next = 3 * (uint32_t)batch->count;
    size_t count = cut_by_side(batch->corners, &next, batch->items, batch->count, 0, once);
    count = cut_by_side(batch->corners, &next, once, count, 1, twice);
    batch->count = cut_by_side(batch->corners, &next, twice, count, 2, batch->items);
}

static double power_of_two_below(double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    bits &= EXPONENT_BITS;
    memcpy(&value, &bits, sizeof bits);
    return value;
}

/* The depths change sign, if at all, between one corner and the other two. The wedge at that corner is a
 * tetrahedron, and the volume on the other side follows from it and the net volume. */
piece_sums pieces_measure(const piece_batch *batch, double deepest) {
    double unit = power_of_two_below(greater(deepest, 0x1p-500)) / FIXED_ONE, scale = 1 / unit;
    uint64_t area = 0, net = 0, gross = 0;
    for (size_t i = 0; i < batch->count; i++) {
        const uint32_t *at = batch->items[i].corners;
        const piece_corner *a = &batch->corners[at[0]], *b = &batch->corners[at[1]],
                           *c = &batch->corners[at[2]];
        /* In a sliver's coordinates other points are vast, and their rounding may leave any area. */
        double share = lesser(fabs(point_cross(point_minus(b->at, a->at), point_minus(c->at, a->at))), 1);
        double one = lesser(a->depth, b->depth), other = greater(a->depth, b->depth);
        double low = lesser(one, c->depth) * scale, high = greater(other, c->depth) * scale;
        double middle = greater(one, lesser(other, c->depth)) * scale, sign = copysign(1, middle);
        double tip = -lesser(sign * low, sign * high), sum = low + middle + high;
        tip = (tip + fabs(tip)) / 2;
        double wedge = tip * tip * tip / ((tip + fabs(middle)) * (high - low) + DBL_MIN);
        area += (uint64_t)(int64_t)(share * FIXED_ONE);
        net += (uint64_t)(int64_t)(share * sum);
        gross += (uint64_t)(int64_t)(share * (sign * sum + 2 * wedge));
    }
    return (piece_sums){(double)(int64_t)area / FIXED_ONE, (double)(int64_t)(gross + net) * unit / 2,
                        (double)(int64_t)(gross - net) * unit / 2};
}
