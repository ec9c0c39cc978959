/* Box2D's distance and time of impact, for C. It works in floats. */
#ifndef TRIGON_TESTS_BOX2D_CAST_H
#define TRIGON_TESTS_BOX2D_CAST_H

#include "trigon/geometry.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A point, a segment or a convex polygon. */
typedef struct box2d_mover {
    trigon_point points[8];
    int count;
    double radius;
    trigon_point translation;
} box2d_mover;

/* At a time; 0 if they overlap. */
double box2d_distance(const box2d_mover *a, const box2d_mover *b, double time);
/* When they have sunk `BOX2D_SINKING` into each other, give or take a tenth of that; or -1 if they do not.
 * Their radii must add up to more. */
double box2d_time_of_impact(const box2d_mover *a, const box2d_mover *b);

#define BOX2D_SINKING 0.015

#ifdef __cplusplus
}
#endif
#endif
