/* The length of the shortest path between two places on the WGS 84 ellipsoid. */
#ifndef TRIGON_SPACE_GEODESIC_H
#define TRIGON_SPACE_GEODESIC_H

#include "core/space/earth.h"

/* Within 0.2 mm up to 19,900 km, and within 0.2% between places that are more nearly opposite. */
double geodesic_distance(const earth_place *from, trigon_point degrees);

#endif
