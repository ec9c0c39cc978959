#include "core/exact/predicates.h"
#include "core/exact/expansion.h"

int cross_sign_exactly(trigon_point a, trigon_point b, trigon_point c, trigon_point d) {
    /* A shortcut for the commonest zeros: lines along an axis, and repeated points. */
    if (((a.x == b.x || c.y == d.y) && (a.y == b.y || c.x == d.x)) ||
        (point_equal(a, c) && point_equal(b, d)))
        return 0;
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

int in_circle_closely(trigon_point a, trigon_point b, trigon_point c, trigon_point d) {
    /* A shortcut for the commonest tie: the four corners of a cell of a grid. */
    if (spans_rectangle(a, b, c, d) || spans_rectangle(a, c, b, d) || spans_rectangle(a, d, b, c))
        return 0;
    const trigon_point arm[3] = {{a.x - d.x, a.y - d.y}, {b.x - d.x, b.y - d.y}, {c.x - d.x, c.y - d.y}};
    double value = 0, magnitude = 0;
    for (int i = 0; i < 3; i++) {
        trigon_point p = arm[i], q = arm[(i + 1) % 3], r = arm[(i + 2) % 3];
        double lift = p.x * p.x + p.y * p.y, left = q.x * r.y, right = q.y * r.x;
        value += lift * (left - right);
        magnitude += lift * (fabs(left) + fabs(right));
    }
    if (fabs(value) > IN_CIRCLE_ERROR * magnitude)
        return value > 0 ? 1 : -1;
    return in_circle_exactly(a, b, c, d);
}

int in_circle_tie(trigon_point a, trigon_point b, trigon_point c, trigon_point d) {
    const trigon_point corner[3] = {a, b, c};
    int last = 0;
    for (int i = 1; i < 3; i++)
        if (point_before(corner[last], corner[i]))
            last = i;
    if (point_before(corner[last], d))
        return -1;
    /* Moving a corner outward swells the circle on that corner's side of the opposite chord. */
    return orientation(corner[(last + 1) % 3], corner[(last + 2) % 3], d);
}
