/* Distances in metres on the WGS 84 ellipsoid, from a longitude and latitude to boxes and to edges that are
 * straight in longitude and latitude. Longitudes may lie outside -180 to 180. */
#ifndef TRIGON_SPACE_EARTH_H
#define TRIGON_SPACE_EARTH_H

#include "trigon/geometry.h"

typedef struct earth_vector {
    double x, y, z;
} earth_vector;

typedef struct earth_place {
    trigon_point degrees;
    earth_vector position, normal;
    double parallel; /* the cosine of the latitude */
} earth_place;

earth_place earth_place_of(trigon_point degrees);

double earth_point_distance(const earth_place *from, trigon_point degrees);

/* No point of the box is nearer than this. */
double earth_box_bound(const earth_place *from, trigon_box box);

/* The distance to the edge, or anything over `limit` if it is further. Adds the work done to *steps. */
double earth_edge_distance(const earth_place *from, trigon_point a, trigon_point b, double limit,
                           size_t *steps);

#endif
