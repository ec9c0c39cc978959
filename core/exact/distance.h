/* Exact comparisons of distances with radii. Points and radii have passed the checks of coordinates.h. */
#ifndef TRIGON_EXACT_DISTANCE_H
#define TRIGON_EXACT_DISTANCE_H

#include "trigon/geometry.h"

/* The sign of |b - a| - (a_radius + b_radius). */
int distance_sign(trigon_point a, trigon_point b, double a_radius, double b_radius);

/* The sign of the distance from `centre` to the segment ab, less `radius`. The ends may be equal. */
int segment_distance_sign(trigon_point a, trigon_point b, trigon_point centre, double radius);

/* The distance to the segment ab: 0, or the least double that is no less than it and than
 * TRIGON_MIN_MAGNITUDE. It depends on nothing else, so edges that are equally far tie, and comparing it with
 * a limit is exact. */
double segment_distance_rounded_up(trigon_point a, trigon_point b, trigon_point point);

#endif
