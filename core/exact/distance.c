#include "core/exact/distance.h"
#include "core/exact/expansion.h"
#include "core/exact/predicates.h"
#include "core/exact/rounded.h"
#include "core/space/plane.h"

#include <string.h>

/* Relative to the magnitudes compared. The longest chain, a squared cross product, carries nine roundings. */
#define DISTANCE_ERROR (12 * ROUNDING)

int distance_sign(trigon_point a, trigon_point b, double a_radius, double b_radius) {
    double square = (b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y);
    double reach = (a_radius + b_radius) * (a_radius + b_radius);
    if (fabs(square - reach) > DISTANCE_ERROR * (square + reach))
        return square > reach ? 1 : -1;
    trigon_point low = {-a_radius, 0}, high = {b_radius, 0};
    double squares[CROSS_TERMS], reaches[CROSS_TERMS], sum[2 * CROSS_TERMS];
    size_t square_count = expansion_dot(a, b, a, b, squares);
    size_t reach_count = expansion_dot(low, high, high, low, reaches);
    return expansion_sign(sum, expansion_add(squares, square_count, reaches, reach_count, sum));
}

/* The sign of ((b - a) x (centre - a))^2 - radius^2 |b - a|^2. */
static int line_distance_sign(trigon_point a, trigon_point b, trigon_point centre, double radius) {
    double left = (b.x - a.x) * (centre.y - a.y), right = (b.y - a.y) * (centre.x - a.x);
    double reach = radius * radius * ((b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y));
    double value = (left - right) * (left - right) - reach, magnitude = fabs(left) + fabs(right);
    if (fabs(value) > DISTANCE_ERROR * (magnitude * magnitude + reach))
        return value > 0 ? 1 : -1;
    enum {
        SQUARE_TERMS = 2 * CROSS_TERMS * CROSS_TERMS
    };
    double cross[CROSS_TERMS], square[SQUARE_TERMS], scratch[SQUARE_TERMS + 4 * CROSS_TERMS];
    size_t count = expansion_cross(a, b, a, centre, cross);
    size_t square_count = expansion_multiply(cross, count, cross, count, square, scratch);
    double length[CROSS_TERMS], scaled[2 * CROSS_TERMS], reaches[4 * CROSS_TERMS];
    count = expansion_scale(length, expansion_dot(a, b, a, b, length), radius, scaled);
    count = expansion_scale(scaled, count, -radius, reaches);
    return expansion_sign(scratch, expansion_add(square, square_count, reaches, count, scratch));
}

int segment_distance_sign(trigon_point a, trigon_point b, trigon_point centre, double radius) {
    if (dot_sign(a, b, a, centre) <= 0)
        return distance_sign(a, centre, 0, radius);
    if (dot_sign(a, b, b, centre) >= 0)
        return distance_sign(b, centre, 0, radius);
    return line_distance_sign(a, b, centre, radius);
}

/* Within a few ulps, however near the point is to a long edge. */
static double close_distance(trigon_point a, trigon_point b, trigon_point point) {
    if (dot_sign(a, b, a, point) <= 0)
        return point_length(point_minus(point, a));
    if (dot_sign(a, b, b, point) >= 0)
        return point_length(point_minus(point, b));
    double terms[CROSS_TERMS];
    double cross = expansion_estimate(terms, expansion_cross(a, b, a, point, terms));
    return fabs(cross) / point_length(point_minus(b, a));
}

static double round_up_exactly(trigon_point a, trigon_point b, trigon_point point) {
    double distance = close_distance(a, b, point);
    if (distance == 0)
        return 0;
    distance = greater(distance, TRIGON_MIN_MAGNITUDE);
    if (segment_distance_sign(a, b, point, distance) > 0) {
        do
            distance = nextafter(distance, INFINITY);
        while (segment_distance_sign(a, b, point, distance) > 0);
        return distance;
    }
    while (distance > TRIGON_MIN_MAGNITUDE && segment_distance_sign(a, b, point, nextafter(distance, 0)) <= 0)
        distance = nextafter(distance, 0);
    return distance;
}

/* b - a, exactly. */
typedef struct {
    rounded x, y;
} exact_arm;

static inline exact_arm arm_between(trigon_point a, trigon_point b) {
    return (exact_arm){add_exactly(b.x, -a.x), add_exactly(b.y, -a.y)};
}

/* p q + r s in twice the precision. It is off by under 2^-100 of |p q| + |r s|. */
static inline rounded add_products(rounded p, rounded q, rounded r, rounded s) {
    rounded left = multiply_exactly(p.value, q.value), right = multiply_exactly(r.value, s.value);
    rounded sum = add_exactly(left.value, right.value);
    double lost = (p.value * q.error + p.error * q.value) + (r.value * s.error + r.error * s.value);
    return add_exactly(sum.value, sum.error + left.error + right.error + lost);
}

/* One step of Newton's method doubles the precision of the root. It is NaN for an arm of no length. */
static inline rounded length_of(exact_arm arm) {
    rounded square = add_products(arm.x, arm.x, arm.y, arm.y);
    double root = sqrt(square.value);
    rounded back = multiply_exactly(root, root);
    return add_exactly(root, (square.value - back.value - back.error + square.error) / (2 * root));
}

/* The distance in twice the precision. *scale is what its error is relative to. */
static rounded estimate_distance(trigon_point a, trigon_point b, trigon_point point, double *scale) {
    bool is_before = dot_sign(a, b, a, point) <= 0;
    if (is_before || dot_sign(a, b, b, point) >= 0) {
        rounded length = length_of(arm_between(is_before ? a : b, point));
        *scale = length.value;
        return length;
    }
    exact_arm edge = arm_between(a, b), arm = arm_between(a, point);
    rounded cross = add_products(edge.x, arm.y, (rounded){-edge.y.value, -edge.y.error}, arm.x),
            length = length_of(edge);
    double size = fabs(cross.value), rest = copysign(1, cross.value) * cross.error,
           quotient = size / length.value;
    rounded back = multiply_exactly(quotient, length.value);
    *scale = fabs(arm.x.value) + fabs(arm.y.value);
    return add_exactly(quotient,
                       (size - back.value - back.error + rest - quotient * length.error) / length.value);
}

double segment_distance_rounded_up(trigon_point a, trigon_point b, trigon_point point) {
    double scale = 0;
    rounded distance = estimate_distance(a, b, point, &scale);
    if (!(fabs(distance.error) > 0x1p-94 * scale))
        return round_up_exactly(a, b, point);
    uint64_t bits;
    memcpy(&bits, &distance.value, sizeof bits);
    bits += distance.error > 0;
    memcpy(&distance.value, &bits, sizeof bits);
    return greater(distance.value, TRIGON_MIN_MAGNITUDE);
}
