/* The length of the shortest path between two places on the WGS 84 ellipsoid. */
#ifndef TRIGON_SPACE_GEODESIC_H
#define TRIGON_SPACE_GEODESIC_H

#include "core/space/earth.h"

/* Within 0.2 mm up to 19,900 km, and within 0.2% between places that are more nearly opposite. */
double geodesic_distance(const earth_place *from, trigon_point degrees);

/* Where a path of so many metres ends, from an azimuth in radians east of north. The longitude is within 180
 * of the start's. */
trigon_point geodesic_destination(trigon_point degrees, double azimuth, double metres);

#endif
