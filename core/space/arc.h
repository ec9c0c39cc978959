/* Circular arcs, in rounded arithmetic. */
#ifndef TRIGON_SPACE_ARC_H
#define TRIGON_SPACE_ARC_H

#include "core/space/plane.h"

/* The bulge is the tangent of a quarter of the arc's angle, and positive counter-clockwise. That is also the
 * arc's height over half of its chord. With a bulge of 0 it is a straight edge. */
typedef struct circular_arc {
    trigon_point from, to;
    double bulge;
} circular_arc;

/* These three need a bulge that is not 0. */
static inline double arc_radius(circular_arc arc) {
    return point_length(point_minus(arc.to, arc.from)) * (1 / fabs(arc.bulge) + fabs(arc.bulge)) / 4;
}

static inline double arc_length(circular_arc arc) {
    return 4 * atan(fabs(arc.bulge)) * arc_radius(arc);
}

static inline trigon_point arc_centre(circular_arc arc) {
    return point_along(point_between(arc.from, arc.to, 0.5), point_left(point_minus(arc.to, arc.from)),
                       (1 / arc.bulge - arc.bulge) / 4);
}

/* The point of an arc of less than half a circle that lies square to its chord from `point`. It does not go
 * through the centre, which may be very far away. */
static inline trigon_point arc_point_beside(circular_arc arc, trigon_point point) {
    double share = segment_nearest_share(arc.from, arc.to, point), x = 2 * share - 1;
    double square = arc.bulge * arc.bulge;
    double sine = 2 * arc.bulge / (1 + square), cosine = (1 - square) / (1 + square);
    double height = sine * (1 - x * x) / (sqrt(1 - sine * sine * x * x) + cosine);
    return point_along(point_between(arc.from, arc.to, share), point_left(point_minus(arc.to, arc.from)),
                       -height / 2);
}

/* Where a line meets a circle: at `foot` less and plus the root of `square`, in steps from `start`. The
 * square is negative if the line misses. */
typedef struct line_circle_meeting {
    double foot, square;
} line_circle_meeting;

static inline line_circle_meeting line_meets_circle(trigon_point start, trigon_point step,
                                                    trigon_point centre, double radius) {
    trigon_point offset = point_minus(centre, start);
    double whole = point_dot(step, step), distance = fabs(point_cross(step, offset)) / sqrt(whole);
    return (line_circle_meeting){point_dot(step, offset) / whole,
                                 (radius - distance) * (radius + distance) / whole};
}

#endif
