/* Areas on the WGS 84 ellipsoid, by Green's theorem. Each function gives an edge's term, in square metres.
 * The terms of a closed boundary, with its inside on the left, add up to its area. Edges are straight in
 * their own coordinates, and so are not geodesics. */
#ifndef TRIGON_SPACE_AREA_H
#define TRIGON_SPACE_AREA_H

#include "core/space/ground.h"

/* The signed area between the equator and a latitude, for one degree of longitude. */
double earth_zone_area(double latitude);

/* Longitudes count as given. `base` is the same for all edges; the zone area of a nearby latitude is best. */
double earth_edge_area(trigon_point a, trigon_point b, double base);

/* NaN if the edge leaves the map. If the boundary goes round a pole, `base` must be that pole's zone area. */
double ground_edge_area(const ground_map *map, trigon_point a, trigon_point b, double base);

#endif
