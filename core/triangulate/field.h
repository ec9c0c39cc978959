/* A size field from data: sizes at points, interpolated linearly over the points' Delaunay triangles. */
#ifndef TRIGON_TRIANGULATE_FIELD_H
#define TRIGON_TRIANGULATE_FIELD_H

#include "core/mesh/hints.h"

/* Zeros are valid to free. */
typedef struct size_surface {
    triangle_mesh mesh;
    double *sizes; /* of each vertex */
    hint_tree hints;
} size_surface;

/* Checks and copies at least one point. Of equal points the least size is kept. Sizes are then lowered until
 * none grows faster than TRIGON_MAX_FIELD_SLOPE from a neighbour's. Without that, a fine spot could lie in a
 * coarse triangle, whose size is only asked at its centroid. */
trigon_status size_surface_build(trigon_context *context, const trigon_point *points, const double *sizes,
                                 size_t count, size_surface *field);
void size_surface_free(size_surface *field);

/* Outside the points' hull, it is the size at the hull's nearest point. */
double size_surface_at(const size_surface *field, trigon_point point);

#endif
