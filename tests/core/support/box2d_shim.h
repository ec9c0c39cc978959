/* Box2D's polygons, for C. */
#ifndef TRIGON_TESTS_BOX2D_SHIM_H
#define TRIGON_TESTS_BOX2D_SHIM_H

#include "trigon/geometry.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Whether Box2D makes a valid polygon of the points and keeps every one of them. */
bool box2d_accepts(const trigon_point *points, size_t count);

/* The area of the polygon that Box2D makes of 3 to 8 points. */
double box2d_area(const trigon_point *points, size_t count);

#ifdef __cplusplus
}
#endif
#endif
