/* Clipping is Sutherland and Hodgman's, on polygons of a fixed size. */
#include "core/terrain/pieces.h"
#include "core/space/plane.h"

#include <float.h>

/* The compiler can put a batch's loop in vectors only once it holds no call and no other loop. */
#define FLAT __attribute__((always_inline)) static inline

/* A point's shares of the frame's sides, and the depth of the other plane under it, all multiplied by the
 * frame's `area`. So no division is needed, and a triangle has a depth of exactly 0 under itself. */
typedef struct piece_corner {
    double u, v, depth;
} piece_corner;

FLAT piece_corner corner_at(const piece_frame *frame, trigon_point offset, double height) {
    double u = point_cross(offset, frame->sides[1]), v = point_cross(frame->sides[0], offset);
    return (piece_corner){u, v, u * frame->rises[0] + v * frame->rises[1] - height * frame->area};
}

FLAT piece_corner choose(bool first, piece_corner a, piece_corner b) {
    return (piece_corner){first ? a.u : b.u, first ? a.v : b.v, first ? a.depth : b.depth};
}

/* Negative for a corner that is outside one of the frame's three edges. */
FLAT double margin_of(const piece_frame *frame, int edge, piece_corner corner) {
    return edge == 0 ? corner.u : edge == 1 ? corner.v : frame->area - corner.u - corner.v;
}

FLAT piece_corner corner_between(piece_corner a, piece_corner b, double share) {
    return (piece_corner){a.u + share * (b.u - a.u), a.v + share * (b.v - a.v),
                          a.depth + share * (b.depth - a.depth)};
}

/* Cuts a polygon of 3 + edge corners by that edge, and gives it one more. A corner that is outside moves to
 * where one of its sides crosses the edge or, if neither does, to any such crossing. With all outside, they
 * become one point. A corner with two crossings becomes both, if it is the furthest out. Any other such
 * corner is outside only by rounding, since the polygon is convex, and it stays. */
FLAT void cut_by_edge(const piece_frame *frame, int edge, piece_corner corners[PIECE_CORNERS]) {
    int count = 3 + edge;
    double margins[PIECE_CORNERS], least = INFINITY, furthest = 0;
#pragma GCC unroll 8
    for (int i = 0; i < count; i++) {
        margins[i] = margin_of(frame, edge, corners[i]);
        furthest = margins[i] < least ? i : furthest;
        least = lesser(margins[i], least);
    }
    piece_corner crossings[PIECE_CORNERS], any = corners[0];
#pragma GCC unroll 8
    for (int i = 0; i < count; i++) {
        int next = (i + 1) % count;
        crossings[i] = corner_between(corners[i], corners[next], margins[i] / (margins[i] - margins[next]));
        any = choose((margins[i] < 0) & (margins[next] >= 0), crossings[i], any);
    }
    piece_corner added = any;
#pragma GCC unroll 8
    for (int i = 0; i < count; i++) {
        int before = (i + count - 1) % count;
        bool leaves = margins[before] >= 0, enters = margins[(i + 1) % count] >= 0, inside = margins[i] >= 0;
        piece_corner first = choose(leaves, crossings[before], choose(enters, crossings[i], any));
        first = choose(inside, corners[i], first);
        added = choose(i == furthest, choose(enters & !inside, crossings[i], first), added);
        corners[i] = choose(leaves & enters & (i != furthest), corners[i], first);
    }
    corners[count] = added;
#pragma GCC unroll 8
    for (int i = count; i > 0; i--)
        corners[i] = choose(i > furthest + 1, corners[i - 1], choose(i > furthest, added, corners[i]));
}

FLAT void cut_to_frame(const piece_frame *frame, piece_corner corners[PIECE_CORNERS]) {
    cut_by_edge(frame, 0, corners);
    cut_by_edge(frame, 1, corners);
    cut_by_edge(frame, 2, corners);
}

/* Of a triangle, from its depths. They change sign, if at all, between one corner and the other two. The
 * wedge at that corner is a tetrahedron, and the volume on the other side follows from it and the net volume.
 */
FLAT piece_measures measure_prism(double area, double a, double b, double c) {
    double low = lesser(lesser(a, b), c), high = greater(greater(a, b), c);
    double middle = greater(lesser(a, b), lesser(greater(a, b), c)), net = a + b + c;
    double tip = greater(middle < 0 ? high : -low, 0);
    double wedge = tip * (tip * tip / ((tip + fabs(middle)) * (high - low) + DBL_MIN));
    return (piece_measures){area, area * (wedge + (middle < 0 ? 0 : net)),
                            area * (wedge - (middle < 0 ? net : 0))};
}

FLAT piece_measures measure_polygon(const piece_frame *frame, const piece_corner at[PIECE_CORNERS]) {
    double scale = 1 / frame->area;
    piece_measures sum = {0};
#pragma GCC unroll 8
    for (int i = 2; i < PIECE_CORNERS; i++) {
        double area =
            ((at[i - 1].u - at[0].u) * (at[i].v - at[0].v) - (at[i - 1].v - at[0].v) * (at[i].u - at[0].u)) *
            scale;
        /* Beside a sliver other points are vast, and their rounding may leave any area. */
        area = lesser(greater(area, -frame->area), frame->area);
        piece_measures part = measure_prism(area, at[0].depth, at[i - 1].depth, at[i].depth);
        sum = (piece_measures){sum.area + part.area, sum.cut + part.cut, sum.fill + part.fill};
    }
    return (piece_measures){sum.area, sum.cut * scale, sum.fill * scale};
}

FLAT void measure_all(piece_batch *batch) {
    for (size_t at = 0, count = batch->count; at < count; at++) {
        piece_frame frame = {
            {{batch->side_x[0][at], batch->side_y[0][at]}, {batch->side_x[1][at], batch->side_y[1][at]}},
            {batch->rises[0][at], batch->rises[1][at]},
            0};
        frame.area = point_cross(frame.sides[0], frame.sides[1]);
        piece_corner corners[PIECE_CORNERS];
#pragma GCC unroll 8
        for (int i = 0; i < 3; i++)
            corners[i] = corner_at(&frame, (trigon_point){batch->x[i][at], batch->y[i][at]}, batch->z[i][at]);
        cut_to_frame(&frame, corners);
        piece_measures found = measure_polygon(&frame, corners);
        batch->area[at] = found.area;
        batch->cut[at] = found.cut;
        batch->fill[at] = found.fill;
    }
}

#ifdef __x86_64__
__attribute__((target("avx512f,avx512dq,avx512vl"))) static void measure_with_avx512(piece_batch *batch) {
    measure_all(batch);
}

__attribute__((target("avx2"))) static void measure_with_avx2(piece_batch *batch) {
    measure_all(batch);
}
#endif

void pieces_measure(piece_batch *batch) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")) {
        measure_with_avx512(batch);
        return;
    }
    if (__builtin_cpu_supports("avx2")) {
        measure_with_avx2(batch);
        return;
    }
#endif
    measure_all(batch);
}

piece_measures piece_over_level(const piece_frame *frame, double depth) {
    return measure_prism(frame->area, depth, depth + frame->rises[0], depth + frame->rises[1]);
}

void piece_outline(const piece_frame *frame, const trigon_point corners[3],
                   trigon_point shares[PIECE_CORNERS]) {
    piece_corner outline[PIECE_CORNERS];
    for (int i = 0; i < 3; i++)
        outline[i] = corner_at(frame, corners[i], 0);
    cut_to_frame(frame, outline);
    for (int i = 0; i < PIECE_CORNERS; i++)
        shares[i] = (trigon_point){lesser(greater(outline[i].u / frame->area, 0), 1),
                                   lesser(greater(outline[i].v / frame->area, 0), 1)};
}
