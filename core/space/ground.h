/* Distances in metres on the ground, between points of a map projection. Edges are straight on the map. */
#ifndef TRIGON_SPACE_GROUND_H
#define TRIGON_SPACE_GROUND_H

#include "core/space/earth.h"

/* The inverse of a projection. It gives NaN for a point that is off the map. */
typedef struct ground_map {
    trigon_point (*to_degrees)(void *data, trigon_point point);
    void *data;
} ground_map;

/* A point of the map that distances are measured from. */
typedef struct ground_place {
    const ground_map *map;
    trigon_point point;
    earth_place earth;
} ground_place;

/* The work of one call of the last two functions, roughly. */
#define GROUND_STEPS 150

/* Returns false for a point that is off the map. */
bool ground_place_of(const ground_map *map, trigon_point point, ground_place *place);

/* Infinite for a point that is off the map. */
double ground_point_distance(const ground_place *from, trigon_point point);
double ground_edge_distance(const ground_place *from, trigon_point a, trigon_point b);

/* A distance on the map beyond which every point is more than `metres` away, unless by way of the map's seam.
 * It is a little more than the least such distance, or infinite where the map is too distorted to tell. */
double ground_reach(const ground_place *from, double metres);

#endif
