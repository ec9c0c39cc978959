/* Sampling a point in the plane that is near a triangle, but outside it. */
#ifndef TRIGON_SAMPLE_NEAREST_H
#define TRIGON_SAMPLE_NEAREST_H

#include "core/base/context.h"
#include "trigon/geometry.h"

trigon_status nearest_check_tolerance(trigon_context *context, double tolerance);

/* The weights of the triangle's nearest point. */
void nearest_weights(const trigon_point corners[3], trigon_point point, double weights[3]);

#endif
