/* The ranges of longitude and latitude, in degrees. */
#ifndef TRIGON_API_GEOMETRY_GLOBE_H
#define TRIGON_API_GEOMETRY_GLOBE_H

#include "trigon/geometry.h"

#include <math.h>

#define TURN 360.0
#define HALF_TURN 180.0
#define POLE 90.0
/* Real files have longitudes such as 180.00000000000006. */
#define SLACK 1e-6

static inline bool is_whole_turn(double span) {
    return fabs(fabs(span) - TURN) <= SLACK;
}

static inline bool fits_globe(trigon_box box, double west, double east) {
    return box.min.x >= west - SLACK && box.max.x <= east + SLACK && box.min.y >= -POLE - SLACK &&
           box.max.y <= POLE + SLACK;
}

#endif
