/* Distances in metres on the WGS 84 ellipsoid, from a longitude and latitude to boxes and to edges that are
 * straight in longitude and latitude. Longitudes may lie outside -180 to 180. */
#ifndef TRIGON_SPACE_EARTH_H
#define TRIGON_SPACE_EARTH_H

#include "core/space/slab.h"

#define RADIANS (M_PI / 180)
#define EQUATOR_RADIUS 6378137.0
#define FLATTENING (1 / 298.257223563)
#define ECCENTRICITY_SQUARED (FLATTENING * (2 - FLATTENING))
/* A little under the least radius of curvature, which is the meridian's at the equator. */
#define LEAST_RADIUS 6335000.0
/* Finer digits would differ between processors, and would break ties at random. */
#define STEPS_A_METRE 1000.0

/* To the millimetre, or infinity beyond the limit. */
static inline double round_metres(double metres, double limit) {
    return metres <= limit ? lesser(round(metres * STEPS_A_METRE) / STEPS_A_METRE, limit) : INFINITY;
}

typedef struct earth_vector {
    double x, y, z;
} earth_vector;

typedef struct earth_place {
    trigon_point degrees;
    earth_vector position, normal;
    double parallel;        /* the cosine of the latitude */
    double parallel_radius; /* in metres */
} earth_place;

earth_place earth_place_of(trigon_point degrees);

double earth_point_distance(const earth_place *from, trigon_point degrees);

/* No point of the box is nearer than this. */
double earth_box_bound(const earth_place *from, trigon_box box);
/* The same for each of several boxes, in less time. An empty box is infinitely far. */
void earth_box_bounds(const earth_place *from, const trigon_box *boxes, size_t count,
                      double *restrict bounds);

/* The fewest metres that a degree of longitude, and one of latitude, has within so many degrees of latitude
 * of the place. */
trigon_point earth_least_scale(const earth_place *from, double degrees);
/* No point that is in both the slab and the box is nearer than this. */
double earth_slab_bound(const earth_place *from, slab band, trigon_box box);

/* The distance to the edge, or anything over `limit` if it is further. Adds the work done to *steps. */
double earth_edge_distance(const earth_place *from, trigon_point a, trigon_point b, double limit,
                           size_t *steps);

#endif
