#include "core/sample/projection.h"
#include "core/exact/expansion.h"
#include "core/exact/predicates.h"

/* In normal . (b x c): each component of b x c carries four roundings of its terms' magnitudes, and the
 * product and sums three. The normal's components carry up to nine, apart from a common factor. */
#define AREA_ERROR (16 * ROUNDING)
/* With areas that sum to this share of their magnitudes, each weight is within 2^-41. */
#define LEAST_AREA_SHARE 0x1p-7

enum {
    PRODUCT_TERMS = 2 * CROSS_TERMS * CROSS_TERMS
};

static space_point minus(space_point a, space_point b) {
    return (space_point){{a.at[0] - b.at[0], a.at[1] - b.at[1], a.at[2] - b.at[2]}};
}

static space_point scaled(space_point a, double factor) {
    return (space_point){{a.at[0] * factor, a.at[1] * factor, a.at[2] * factor}};
}

static double dot(space_point a, space_point b) {
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

/* One component of (b - a) x (c - a), exactly. */
static size_t cross_component(space_point a, space_point b, space_point c, int axis,
                              double terms[CROSS_TERMS]) {
    trigon_point from = space_along(a, axis);
    return expansion_cross(from, space_along(b, axis), from, space_along(c, axis), terms);
}

space_point projection_normal(const space_point corners[3]) {
    space_point normal;
    for (int axis = 0; axis < 3; axis++) {
        double terms[CROSS_TERMS];
        normal.at[axis] =
            expansion_estimate(terms, cross_component(corners[0], corners[1], corners[2], axis, terms));
    }
    return scaled(normal, 1 / sqrt(dot(normal, normal)));
}

/* The signed area opposite a corner, times a factor that all three share. Its sign is exact. */
static double area_exactly(const space_point corners[3], space_point point, int corner) {
    double sums[2][3 * PRODUCT_TERMS];
    size_t count = 0;
    for (int axis = 0; axis < 3; axis++) {
        double whole[CROSS_TERMS], opposite[CROSS_TERMS];
        double product[PRODUCT_TERMS], scratch[PRODUCT_TERMS + 2 * CROSS_TERMS];
        size_t whole_count = cross_component(corners[0], corners[1], corners[2], axis, whole);
        size_t opposite_count =
            cross_component(point, corners[(corner + 1) % 3], corners[(corner + 2) % 3], axis, opposite);
        size_t product_count =
            expansion_multiply(whole, whole_count, opposite, opposite_count, product, scratch);
        count = expansion_add(sums[axis % 2], count, product, product_count, sums[(axis + 1) % 2]);
    }
    return expansion_estimate(sums[1], count);
}

/* Decides exactly whether the projection is in or on the triangle, and if so sets its weights. */
static bool weigh_inside(const space_point corners[3], space_point normal, space_point point,
                         double weights[3]) {
    double all_magnitudes = 0;
    bool in_doubt = false;
    for (int i = 0; i < 3; i++) {
        space_point b = minus(corners[(i + 1) % 3], point), c = minus(corners[(i + 2) % 3], point);
        double area = 0, magnitude = 0;
        for (int axis = 0; axis < 3; axis++) {
            trigon_point flat_b = space_along(b, axis), flat_c = space_along(c, axis);
            double left = flat_b.x * flat_c.y, right = flat_b.y * flat_c.x;
            area += normal.at[axis] * (left - right);
            magnitude += fabs(normal.at[axis]) * (fabs(left) + fabs(right));
        }
        if (area < -AREA_ERROR * magnitude)
            return false;
        in_doubt |= area < AREA_ERROR * magnitude;
        weights[i] = area;
        all_magnitudes += magnitude;
    }
    if (in_doubt || !(weights[0] + weights[1] + weights[2] > LEAST_AREA_SHARE * all_magnitudes))
        for (int i = 0; i < 3; i++) {
            weights[i] = area_exactly(corners, point, i);
            if (weights[i] < 0)
                return false;
        }
    double total = weights[0] + weights[1] + weights[2];
    for (int i = 0; i < 3; i++)
        weights[i] /= total;
    return true;
}

/* Sets the weights of the nearest point of any edge, and returns its squared distance from the projection.
 * `lift` leads from the projection to the point. */
static double weigh_on_edge(const space_point corners[3], space_point point, space_point lift,
                            double weights[3]) {
    double nearest = INFINITY;
    for (int i = 0; i < 3; i++) {
        space_point edge = minus(corners[(i + 1) % 3], corners[i]);
        space_point offset = minus(minus(point, corners[i]), lift);
        double share = lesser(greater(dot(offset, edge) / dot(edge, edge), 0), 1);
        space_point gap = minus(offset, scaled(edge, share));
        if (dot(gap, gap) < nearest) {
            nearest = dot(gap, gap);
            weights[i] = 1 - share;
            weights[(i + 1) % 3] = share;
            weights[(i + 2) % 3] = 0;
        }
    }
    return nearest;
}

bool projection_find(const space_point corners[3], space_point normal, space_point point, double tolerance,
                     projection *found) {
    double above = dot(minus(point, corners[0]), normal);
    found->distance = fabs(above);
    found->slack = greater(projection_slack(corners), PROJECTION_SLACK * space_magnitude(point));
    if (found->distance > tolerance + found->slack)
        return false;
    found->moved = !weigh_inside(corners, normal, point, found->weights);
    return !found->moved || weigh_on_edge(corners, point, scaled(normal, above), found->weights) <=
                                found->slack * found->slack;
}
