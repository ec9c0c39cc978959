/* Shewchuk's orientation and in-circle predicates, for points that have passed the checks of coordinates.h.
 * Each is evaluated in floating point with an error bound, and again with expansions only if the sign is in
 * doubt. In place of his intermediate stages there are short cuts for differences that are exact. */
#ifndef TRIGON_EXACT_PREDICATES_H
#define TRIGON_EXACT_PREDICATES_H

#include "core/exact/coordinates.h"

/* The relative error of one rounding. */
#define ROUNDING 0x1p-53

/* Each product carries three roundings: its two differences and its own. The last subtraction cannot change
 * a sign. A fourth covers second-order terms and the rounding of the bound. */
#define CROSS_ERROR (4 * ROUNDING)

/* In lift x (p - q): the lift carries four roundings, p - q four relative to |p| + |q|, their product one,
 * and the first addition one. Two more cover second-order terms and the rounding of the bound. */
#define IN_CIRCLE_ERROR (12 * ROUNDING)

int cross_sign_exactly(trigon_point a, trigon_point b, trigon_point c, trigon_point d);
int in_circle_closely(trigon_point a, trigon_point b, trigon_point c, trigon_point d);

/* The sign of (b - a) x (d - c): 1 if the second direction is a left turn from the first. */
static inline int cross_sign(trigon_point a, trigon_point b, trigon_point c, trigon_point d) {
    double left = (b.x - a.x) * (d.y - c.y), right = (b.y - a.y) * (d.x - c.x), value = left - right;
    if (__builtin_expect(fabs(value) > CROSS_ERROR * (fabs(left) + fabs(right)), 1))
        return value > 0 ? 1 : -1;
    return cross_sign_exactly(a, b, c, d);
}

/* The sign of (b - a) . (d - c). */
static inline int dot_sign(trigon_point a, trigon_point b, trigon_point c, trigon_point d) {
    return cross_sign(a, b, (trigon_point){-c.y, c.x}, (trigon_point){-d.y, d.x});
}

/* 1 if c is left of the line from a to b, -1 if right, 0 if on it. */
static inline int orientation(trigon_point a, trigon_point b, trigon_point c) {
    return cross_sign(a, b, a, c);
}

/* For a, b, c counter-clockwise: 1 if d is inside their circle, -1 if outside, 0 if on it. */
static inline int in_circle(trigon_point a, trigon_point b, trigon_point c, trigon_point d) {
    double ax = a.x - d.x, ay = a.y - d.y, bx = b.x - d.x, by = b.y - d.y, cx = c.x - d.x, cy = c.y - d.y;
    double a_lift = ax * ax + ay * ay, b_lift = bx * bx + by * by, c_lift = cx * cx + cy * cy;
    double value = a_lift * (bx * cy - by * cx) + b_lift * (cx * ay - cy * ax) + c_lift * (ax * by - ay * bx);
    /* |bx cy| + |by cx| is at most (b_lift + c_lift) / 2, so this bounds the sum of the terms' magnitudes. */
    double magnitude = a_lift * (b_lift + c_lift) + b_lift * c_lift;
    if (__builtin_expect(fabs(value) > IN_CIRCLE_ERROR * magnitude, 1))
        return value > 0 ? 1 : -1;
    return in_circle_closely(a, b, c, d);
}

/* Breaks the tie of four distinct points on one circle by symbolic perturbation: the last in point_before's
 * order counts as just outside the circle of the others. Every point set then has one Delaunay
 * triangulation. */
int in_circle_tie(trigon_point a, trigon_point b, trigon_point c, trigon_point d);

/* Whether d is inside the circle of the counter-clockwise a, b, c, with ties settled. */
static inline bool circle_holds(trigon_point a, trigon_point b, trigon_point c, trigon_point d) {
    int side = in_circle(a, b, c, d);
    return (side ? side : in_circle_tie(a, b, c, d)) > 0;
}

/* For three points on one line: whether `point` lies between a and b and is neither. */
static inline bool strictly_between(trigon_point a, trigon_point b, trigon_point point) {
    return point_before(a, b) ? point_before(a, point) && point_before(point, b)
                              : point_before(b, point) && point_before(point, a);
}

/* Whether `point` lies on the segment ab and is neither of its ends. */
static inline bool open_segment_holds(trigon_point a, trigon_point b, trigon_point point) {
    return strictly_between(a, b, point) && orientation(a, b, point) == 0;
}

/* Whether ab and cd meet in one point that is an end of neither. */
static inline bool segments_cross(trigon_point a, trigon_point b, trigon_point c, trigon_point d) {
    return orientation(a, b, c) * orientation(a, b, d) < 0 && orientation(c, d, a) * orientation(c, d, b) < 0;
}

/* Whether the closed segments ab and cd, whose boxes meet, have a point in common. */
static inline bool boxed_segments_meet(trigon_point a, trigon_point b, trigon_point c, trigon_point d) {
    return orientation(a, b, c) * orientation(a, b, d) <= 0 &&
           orientation(c, d, a) * orientation(c, d, b) <= 0;
}

/* Whether the line through a and b meets a box that is not empty. It does if a and b are one point. */
static inline bool line_meets_box(trigon_point a, trigon_point b, trigon_box box) {
    bool rising = (a.x < b.x) == (a.y < b.y);
    trigon_point one = {box.min.x, rising ? box.max.y : box.min.y};
    trigon_point other = {box.max.x, rising ? box.min.y : box.max.y};
    return orientation(a, b, one) * orientation(a, b, other) <= 0;
}

#endif
