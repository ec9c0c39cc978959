/* Heights for the vertices that were given none. */
#ifndef TRIGON_TRIANGULATE_HEIGHTS_H
#define TRIGON_TRIANGULATE_HEIGHTS_H

#include "core/triangulate/builder.h"

/* The surface that the input spans, kept from before refinement. Starts as zeros. */
typedef struct height_field {
    VECTOR(double) heights; /* of each vertex; empty if the input has none */
    triangle_mesh mesh;
} height_field;

/* Gives a height to every vertex of the arrangement. A crossing takes it from an edge there that has heights
 * at both ends, and any other vertex from the Delaunay surface of those that have one, or the nearest point
 * of it. */
trigon_status heights_start(trigon_context *context, const trigon_mesh_input *input, const arrangement *area,
                            height_field *field);
/* Keeps the surface, for a mesh that is about to be refined. */
trigon_status heights_keep_surface(trigon_context *context, const triangle_mesh *mesh, height_field *field);
/* Gives the added vertices their heights on that surface. */
trigon_status heights_finish(trigon_context *context, const mesh_builder *builder, height_field *field);
/* Gives each vertex of `mesh` whose height is NaN that of a surface. */
trigon_status heights_interpolate(trigon_context *context, const triangle_mesh *surface,
                                  const double *surface_heights, const triangle_mesh *mesh, double *heights);
void heights_free(height_field *field);

#endif
