/* The stage between a source and an operator: it brings points into the layer's coordinate system, and
 * notices those that are unlikely to be in the system that they are read in. */
#ifndef TRIGON_API_POINTS_TRANSFORM_H
#define TRIGON_API_POINTS_TRANSFORM_H

#include "api/handlers/layers/query_crs.h"

/* Starts as zeros. The first three are set before transform_open. Threads then change only the flags. */
typedef struct point_transform {
    coordinate_system *from; /* a reference; NULL for the layer's own system */
    bool expects_degrees;    /* though the layer's system may be unknown */
    bool skips_failures;     /* a point that cannot be converted matches nothing, and is not refused */
    const region_layer *layer;
    coordinate_system *to; /* NULL if nothing is converted */
    bool suspects_degrees;
    atomic_bool has_stray_degrees, has_other_points, has_impossible_degrees, has_failures;
} point_transform;

/* Points that are named as degrees are converted for a projected layer, unless a system is given. */
trigon_status transform_open(api_call *call, const region_layer *layer, bool is_named_degrees,
                             point_transform *transform);
void transform_free(point_transform *transform);

/* Points *points at `room` if it changes them; they may be there already. *converter is the calling thread's,
 * starts as NULL, and is the caller's to release. After a refusal, the error's vertex is the point's index.
 */
trigon_status transform_block(trigon_context *context, point_transform *transform, crs_converter **converter,
                              const trigon_point **points, size_t count, trigon_point *room);

/* After the last block. */
void transform_warn(api_call *call, const point_transform *transform);

#endif
