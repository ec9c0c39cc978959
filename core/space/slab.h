/* The space between two parallel lines. It bounds a long slanted shape far more closely than a box does. */
#ifndef TRIGON_SPACE_SLAB_H
#define TRIGON_SPACE_SLAB_H

#include "core/space/plane.h"

/* The points whose product with the normal is from `low` to `high`. With low above high it is empty. */
typedef struct slab {
    trigon_point normal; /* of length 1, but for rounding */
    double low, high;
} slab;

/* More than a product with a normal is off by. */
static inline double slab_error(trigon_point point) {
    return 0x1p-50 * (fabs(point.x) + fabs(point.y));
}

/* An empty slab along a direction. */
static inline slab slab_along(trigon_point direction) {
    return (slab){point_left(point_direction(direction)), INFINITY, -INFINITY};
}

static inline slab slab_add(slab band, const trigon_point *points, size_t count) {
    for (const trigon_point *point = points; point < points + count; point++) {
        double across = point_dot(band.normal, *point), error = slab_error(*point);
        band.low = lesser(band.low, across - error);
        band.high = greater(band.high, across + error);
    }
    return band;
}

/* No point of the slab is nearer than this, which is 0 for a point in it. */
static inline double slab_gap(slab band, trigon_point point) {
    double across = point_dot(band.normal, point);
    return greater(greater(band.low - across, across - band.high) * (1 - 0x1p-48) - slab_error(point), 0);
}

#endif
