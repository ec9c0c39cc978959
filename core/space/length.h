/* Lengths in metres on the WGS 84 ellipsoid, of edges that are straight in their own coordinates and so are
 * not geodesics. */
#ifndef TRIGON_SPACE_LENGTH_H
#define TRIGON_SPACE_LENGTH_H

#include "core/space/ground.h"

/* For an edge that is straight in longitude and latitude, to about one part in a billion. Longitudes count as
 * given, so 170 to -170 is the long way round and 170 to 190 the short. */
double earth_edge_length(trigon_point a, trigon_point b);

/* For an edge that is straight on a map. NaN if it leaves the map. */
double ground_edge_length(const ground_map *map, trigon_point a, trigon_point b);

#endif
