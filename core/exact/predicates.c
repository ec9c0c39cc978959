#include "core/exact/predicates.h"
#include "core/exact/expansion.h"
#include "core/exact/rounded.h"

/* Sets *arm to b - a, and returns whether that is exact. */
static inline bool subtract_exactly(trigon_point a, trigon_point b, trigon_point *arm) {
    rounded x = add_exactly(b.x, -a.x), y = add_exactly(b.y, -a.y);
    *arm = (trigon_point){x.value, y.value};
    return (x.error == 0) & (y.error == 0);
}

static int sign_of(double value) {
    return (value > 0) - (value < 0);
}

int cross_sign_exactly(trigon_point a, trigon_point b, trigon_point c, trigon_point d) {
    /* A shortcut for the commonest zeros: lines along an axis, and repeated points. */
    if (((a.x == b.x || c.y == d.y) && (a.y == b.y || c.x == d.x)) ||
        (point_equal(a, c) && point_equal(b, d)))
        return 0;
    trigon_point one, other;
    if (subtract_exactly(a, b, &one) && subtract_exactly(c, d, &other)) {
        /* Rounding keeps order, so the errors matter only where the products round alike. */
        rounded left = multiply_exactly(one.x, other.y), right = multiply_exactly(one.y, other.x);
        return sign_of(left.value != right.value ? left.value - right.value : left.error - right.error);
    }
    double terms[CROSS_TERMS];
    return expansion_sign(terms, expansion_cross(a, b, c, d, terms));
}

enum {
    LIFTED_TERMS = 2 * CROSS_TERMS * CROSS_TERMS
};

/* |a - d|^2 times (b - d) x (c - d). */
static size_t lifted_area(trigon_point a, trigon_point b, trigon_point c, trigon_point d, double *result) {
    double lift[CROSS_TERMS], area[CROSS_TERMS], scratch[LIFTED_TERMS + 2 * CROSS_TERMS];
    size_t lift_count = expansion_dot(d, a, d, a, lift), area_count = expansion_cross(d, b, d, c, area);
    return expansion_multiply(lift, lift_count, area, area_count, result, scratch);
}

static int in_circle_exactly(trigon_point a, trigon_point b, trigon_point c, trigon_point d) {
    double first[LIFTED_TERMS], second[LIFTED_TERMS], pair[2 * LIFTED_TERMS], all[3 * LIFTED_TERMS];
    size_t first_count = lifted_area(a, b, c, d, first), second_count = lifted_area(b, c, a, d, second);
    size_t pair_count = expansion_add(first, first_count, second, second_count, pair);
    size_t third_count = lifted_area(c, a, b, d, first);
    return expansion_sign(all, expansion_add(pair, pair_count, first, third_count, all));
}

/* Whether p and q are opposite corners of an upright rectangle whose other corners are r and s. */
static bool spans_rectangle(trigon_point p, trigon_point q, trigon_point r, trigon_point s) {
    trigon_point one = {p.x, q.y}, other = {q.x, p.y};
    return (point_equal(r, one) && point_equal(s, other)) || (point_equal(r, other) && point_equal(s, one));
}

/* Whether each coordinate is a whole number of at most 12 bits, times one power of two. No step of the
 * determinant then needs more than 52. */
static bool are_short(const trigon_point arm[3]) {
    double most = 0;
    for (int i = 0; i < 3; i++)
        most += fabs(arm[i].x) + fabs(arm[i].y);
    /* A sum with this is rounded to a unit of more than 2^-12 of `most`, whatever its sign. */
    double rounder = most * 0x1.8p42;
    bool whole = true;
    for (int i = 0; i < 3; i++)
        whole &= ((arm[i].x + rounder) - rounder == arm[i].x) & ((arm[i].y + rounder) - rounder == arm[i].y);
    return whole;
}

/* in_circle with a closer bound, which is measured from d. Returns false if the sign is still in doubt. */
static bool in_circle_from(trigon_point a, trigon_point b, trigon_point c, trigon_point d, int *side) {
    trigon_point arm[3];
    bool is_exact = subtract_exactly(d, a, &arm[0]);
    is_exact &= subtract_exactly(d, b, &arm[1]);
    is_exact &= subtract_exactly(d, c, &arm[2]);
    double value = 0, magnitude = 0;
    for (int i = 0; i < 3; i++) {
        trigon_point p = arm[i], q = arm[(i + 1) % 3], r = arm[(i + 2) % 3];
        double lift = p.x * p.x + p.y * p.y, left = q.x * r.y, right = q.y * r.x;
        value += lift * (left - right);
        magnitude += lift * (fabs(left) + fabs(right));
    }
    *side = sign_of(value);
    return fabs(value) > IN_CIRCLE_ERROR * magnitude || (is_exact && are_short(arm));
}

int in_circle_closely(trigon_point a, trigon_point b, trigon_point c, trigon_point d) {
    /* A shortcut for the commonest tie: the four corners of a cell of a grid. */
    if (spans_rectangle(a, b, c, d) || spans_rectangle(a, c, b, d) || spans_rectangle(a, d, b, c))
        return 0;
    /* Swapping two pairs keeps the sign, and helps where d is far from the others. */
    int side;
    return in_circle_from(a, b, c, d, &side) || in_circle_from(b, a, d, c, &side)
               ? side
               : in_circle_exactly(a, b, c, d);
}

/* point_before, without a branch. */
static inline int comes_before(trigon_point a, trigon_point b) {
    return (a.x < b.x) | ((a.x <= b.x) & (a.y < b.y));
}

int in_circle_tie(trigon_point a, trigon_point b, trigon_point c, trigon_point d) {
    const trigon_point corner[3] = {a, b, c};
    int last = comes_before(a, b);
    last += (2 - last) * comes_before(corner[last], c);
    if (comes_before(corner[last], d))
        return -1;
    /* Moving a corner outward swells the circle on that corner's side of the opposite chord. */
    return orientation(corner[(last + 1) % 3], corner[(last + 2) % 3], d);
}
