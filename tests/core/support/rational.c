#include "tests/core/support/rational.h"
#include "core/exact/coordinates.h"

#include <math.h>

/* (a - b) x (c - d). */
static void multiply_differences(mpq_t result, double a, double b, double c, double d) {
    mpq_t other, term;
    mpq_inits(other, term, NULL);
    mpq_set_d(result, a);
    mpq_set_d(term, b);
    mpq_sub(result, result, term);
    mpq_set_d(other, c);
    mpq_set_d(term, d);
    mpq_sub(other, other, term);
    mpq_mul(result, result, other);
    mpq_clears(other, term, NULL);
}

void rational_cross(mpq_t result, trigon_point a, trigon_point b, trigon_point c, trigon_point d) {
    mpq_t right;
    mpq_init(right);
    multiply_differences(result, b.x, a.x, d.y, c.y);
    multiply_differences(right, b.y, a.y, d.x, c.x);
    mpq_sub(result, result, right);
    mpq_clear(right);
}

int rational_orientation(trigon_point a, trigon_point b, trigon_point c) {
    mpq_t value;
    mpq_init(value);
    rational_cross(value, a, b, a, c);
    int sign = mpq_sgn(value);
    mpq_clear(value);
    return sign;
}

int rational_in_circle(trigon_point a, trigon_point b, trigon_point c, trigon_point d) {
    const trigon_point corners[3] = {a, b, c};
    mpq_t sum, lift, term;
    mpq_inits(sum, lift, term, NULL);
    for (int i = 0; i < 3; i++) {
        multiply_differences(lift, corners[i].x, d.x, corners[i].x, d.x);
        multiply_differences(term, corners[i].y, d.y, corners[i].y, d.y);
        mpq_add(lift, lift, term);
        rational_cross(term, d, corners[(i + 1) % 3], d, corners[(i + 2) % 3]);
        mpq_mul(term, term, lift);
        mpq_add(sum, sum, term);
    }
    int sign = mpq_sgn(sum);
    mpq_clears(sum, lift, term, NULL);
    return sign;
}

static rational_place locate_in_polygon(const trigon_regions *regions, uint32_t polygon, trigon_point point) {
    bool odd = false;
    for (uint32_t ring = regions->polygon_starts[polygon]; ring < regions->polygon_starts[polygon + 1];
         ring++)
        for (uint32_t start = regions->ring_starts[ring], end = regions->ring_starts[ring + 1], i = start;
             i < end; i++) {
            trigon_point a = regions->points[i], b = regions->points[i + 1 < end ? i + 1 : start];
            if (point.y < fmin(a.y, b.y) || point.y > fmax(a.y, b.y) || point.x > fmax(a.x, b.x))
                continue;
            bool left_of_box = point.x < fmin(a.x, b.x);
            int side = left_of_box ? (b.y > a.y ? 1 : -1) : rational_orientation(a, b, point);
            if (side == 0)
                return RATIONAL_BOUNDARY;
            odd ^= (a.y > point.y) != (b.y > point.y) && (side > 0) == (b.y > a.y);
        }
    return odd ? RATIONAL_INSIDE : RATIONAL_OUTSIDE;
}

rational_place rational_locate(const trigon_regions *regions, uint32_t region, trigon_point point) {
    rational_place best = RATIONAL_OUTSIDE;
    for (uint32_t polygon = regions->region_starts[region]; polygon < regions->region_starts[region + 1];
         polygon++) {
        rational_place place = locate_in_polygon(regions, polygon, point);
        best = place > best ? place : best;
    }
    return best;
}

/* (b - a) . (d - c), as a cross product with the second vector turned. */
static void rational_dot(mpq_t result, trigon_point a, trigon_point b, trigon_point c, trigon_point d) {
    rational_cross(result, a, b, (trigon_point){-c.y, c.x}, (trigon_point){-d.y, d.x});
}

static void square_to_edge(mpq_t square, trigon_point a, trigon_point b, trigon_point point) {
    mpq_t ahead, whole;
    mpq_inits(ahead, whole, NULL);
    rational_dot(ahead, a, b, a, point);
    rational_dot(whole, a, b, a, b);
    bool is_past = mpq_cmp(ahead, whole) >= 0;
    rational_dot(square, is_past ? b : a, point, is_past ? b : a, point);
    if (!is_past && mpq_sgn(ahead) > 0) {
        mpq_mul(ahead, ahead, ahead);
        mpq_div(ahead, ahead, whole);
        mpq_sub(square, square, ahead);
    }
    mpq_clears(ahead, whole, NULL);
}

int32_t rational_first_within(const trigon_regions *set, trigon_point point, double radius, size_t *count) {
    mpq_t square, reach;
    mpq_inits(square, reach, NULL);
    mpq_set_d(reach, radius);
    mpq_mul(reach, reach, reach);
    int32_t first = -1;
    *count = 0;
    for (uint32_t region = (uint32_t)set->region_count; region-- > 0;) {
        bool is_within = false;
        for (uint32_t ring = set->polygon_starts[set->region_starts[region]];
             ring < set->polygon_starts[set->region_starts[region + 1]]; ring++) {
            uint32_t start = set->ring_starts[ring], stop = set->ring_starts[ring + 1];
            for (uint32_t at = start; at < stop && !is_within; at++) {
                square_to_edge(square, point_flush(set->points[at]),
                               point_flush(set->points[at + 1 < stop ? at + 1 : start]), point_flush(point));
                is_within = mpq_cmp(square, reach) <= 0;
            }
        }
        first = is_within ? (int32_t)region : first;
        *count += is_within;
    }
    mpq_clears(square, reach, NULL);
    return first;
}
