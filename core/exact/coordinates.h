/* The checks that coordinates pass before any predicate sees them. To flush a coordinate is to replace a tiny
 * magnitude by 0.
 *
 * A coordinate that has passed is 0 or has a magnitude from 2^-120 to 2^120. It is then a multiple of 2^-172,
 * so no product of up to five differences underflows or overflows. */
#ifndef TRIGON_EXACT_COORDINATES_H
#define TRIGON_EXACT_COORDINATES_H

#include "core/base/context.h"
#include "trigon/geometry.h"

#include <math.h>

/* Tiny magnitudes and -0 become 0. */
static inline double coordinate_flush(double value) {
    return fabs(value) < TRIGON_MIN_MAGNITUDE ? 0 : value;
}

static inline trigon_point point_flush(trigon_point point) {
    return (trigon_point){coordinate_flush(point.x), coordinate_flush(point.y)};
}

/* False for NaN too. */
static inline bool point_in_range(trigon_point point) {
    return fabs(point.x) <= TRIGON_MAX_MAGNITUDE && fabs(point.y) <= TRIGON_MAX_MAGNITUDE;
}

static inline bool point_equal(trigon_point a, trigon_point b) {
    return a.x == b.x && a.y == b.y;
}

/* By x, then by y. */
static inline bool point_before(trigon_point a, trigon_point b) {
    return a.x < b.x || (a.x == b.x && a.y < b.y);
}

/* Records TRIGON_BAD_COORDINATE with `vertex` as its place, and returns it. */
trigon_status coordinates_refuse(trigon_context *context, size_t vertex);

/* Fails, naming the first point that is out of range. */
trigon_status coordinates_check(trigon_context *context, const trigon_point *points, size_t count);

/* Fails, naming the region, ring and vertex of the first point that is out of range. */
trigon_status coordinates_check_regions(trigon_context *context, const trigon_regions *regions);

#endif
