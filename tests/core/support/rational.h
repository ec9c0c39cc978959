/* Oracles in GMP's rational arithmetic, which share nothing with the code under test. */
#ifndef TRIGON_TESTS_RATIONAL_H
#define TRIGON_TESTS_RATIONAL_H

#include "trigon/geometry.h"

#include <gmp.h>

/* Sets `result` to (b - a) x (d - c). */
void rational_cross(mpq_t result, trigon_point a, trigon_point b, trigon_point c, trigon_point d);

int rational_orientation(trigon_point a, trigon_point b, trigon_point c);
int rational_in_circle(trigon_point a, trigon_point b, trigon_point c, trigon_point d);

typedef enum rational_place {
    RATIONAL_OUTSIDE,
    RATIONAL_BOUNDARY,
    RATIONAL_INSIDE
} rational_place;

/* By looking at every edge of the region. */
rational_place rational_locate(const trigon_regions *regions, uint32_t region, trigon_point point);

/* The lowest region with an edge no further than `radius`, or -1. Sets *count to the number of such regions.
 */
int32_t rational_first_within(const trigon_regions *set, trigon_point point, double radius, size_t *count);

#endif
