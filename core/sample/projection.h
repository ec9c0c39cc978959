/* A point's projection onto a triangle in space. */
#ifndef TRIGON_SAMPLE_PROJECTION_H
#define TRIGON_SAMPLE_PROJECTION_H

#include "core/exact/coordinates.h"
#include "core/space/box.h"

/* The allowance for rounding, as a share of the largest coordinate. A difference of two points is up to
 * 3.5 times as long as that, and a distance measured from it carries about ten roundings, which makes 2^-48.
 * The rest is for the caller's own arithmetic in putting a point on a surface. */
#define PROJECTION_SLACK 0x1p-46

typedef struct space_point {
    double at[3];
} space_point;

static inline space_point space_point_of(trigon_point point, double height) {
    return (space_point){{coordinate_flush(point.x), coordinate_flush(point.y), coordinate_flush(height)}};
}

/* The point as seen along an axis. Along axis 2 that is its x and y. */
static inline trigon_point space_along(space_point point, int axis) {
    return (trigon_point){point.at[(axis + 1) % 3], point.at[(axis + 2) % 3]};
}

static inline double space_magnitude(space_point point) {
    return greater(greater(fabs(point.at[0]), fabs(point.at[1])), fabs(point.at[2]));
}

static inline double projection_slack(const space_point corners[3]) {
    return PROJECTION_SLACK * greater(greater(space_magnitude(corners[0]), space_magnitude(corners[1])),
                                      space_magnitude(corners[2]));
}

typedef struct projection {
    double distance; /* from the plane */
    double slack;    /* the allowance for this point and triangle */
    double weights[3];
    bool moved; /* it fell outside by no more than the slack, and was moved onto an edge */
} projection;

/* The unit normal of a triangle with some area. However thin that is, each component is right to a few
 * ulps. */
space_point projection_normal(const space_point corners[3]);

/* Whether the plane is within the tolerance and the triangle holds the projection, both up to the slack. */
bool projection_find(const space_point corners[3], space_point normal, space_point point, double tolerance,
                     projection *found);

#endif
