/* The stage between a source and an operator: it brings points into the layer's coordinate system, and
 * notices those that are unlikely to be in the system that they are read in. */
#ifndef TRIGON_API_POINTS_TRANSFORM_H
#define TRIGON_API_POINTS_TRANSFORM_H

#include "api/handlers/layers/query_crs.h"

/* What a request says of its points. Starts as zeros. */
typedef struct point_hints {
    coordinate_system *crs;       /* a reference to the system that its option names; or NULL */
    const geometry_set *declared; /* NULL, or geometry that declares a system, and its box */
    trigon_box box;
    bool has_degree_names; /* the coordinates are named as longitude and latitude */
    bool is_named_degrees; /* and they fit those, if only with x and y swapped */
    bool skips_faults;     /* a point that cannot be converted matches nothing, and is not refused */
} point_hints;

/* For one layer. Starts as zeros. Once it is open, threads change only the flags. */
typedef struct point_transform {
    const region_layer *layer;
    coordinate_system *from; /* a reference; NULL for the layer's own system */
    coordinate_system *to;   /* NULL if nothing is converted */
    bool may_be_degrees, expects_degrees, suspects_degrees, skips_failures;
    atomic_bool has_stray_degrees, has_other_points, has_impossible_degrees, has_failures;
} point_transform;

/* Points that are named as degrees are converted for a projected layer, unless a system is given. */
trigon_status transform_open(api_call *call, const region_layer *layer, const point_hints *hints,
                             point_transform *transform);
void transform_free(point_transform *transform);

/* Points *points at `room` if it changes them. *converter is the calling thread's,
 * starts as NULL, and is the caller's to release. After a refusal, the error's vertex is the point's index.
 */
trigon_status transform_block(trigon_context *context, point_transform *transform, crs_converter **converter,
                              const trigon_point **points, size_t count, trigon_point *room);

/* After the last block. */
void transform_warn(api_call *call, const point_transform *transform);

#endif
