/* An oracle for intersect in rational arithmetic, which shares no method with it: the plane is cut into slabs
 * at every vertex and crossing, and the trapezoids that lie in both are added up. */
#ifndef TRIGON_TESTS_OVERLAPPING_H
#define TRIGON_TESTS_OVERLAPPING_H

#include "tests/core/support/shapes.h"
#include "trigon/intersect.h"

/* Takes the regions of `features` as areas, and then their rings as open paths. Checks which pairs are
 * listed, their measures, and that GEOS finds each clipped area valid and of that size. Returns the number of
 * pairs. */
size_t overlapping_check(trigon_context *context, const shapes *regions, const shapes *features);

#endif
