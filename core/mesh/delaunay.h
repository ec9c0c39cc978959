/* The Delaunay triangulation of a set of points. */
#ifndef TRIGON_MESH_DELAUNAY_H
#define TRIGON_MESH_DELAUNAY_H

#include "core/mesh/mesh.h"

/* Replaces the mesh's contents. The points are in range, and are flushed here. The mesh numbers its vertices
 * along a Hilbert curve: points[i] becomes vertex_of[i], which equal points share. Labels are TRIGON_NONE.
 * If the points are all on one line there are no triangles, and the vertices are numbered along it. */
trigon_status mesh_triangulate(trigon_context *context, triangle_mesh *mesh, const trigon_point *points,
                               size_t count, uint32_t *vertex_of);

/* Finds three points that turn left, among listed[first] up to listed[end], or that range itself if `listed`
 * is NULL. */
bool mesh_find_triangle(const trigon_point *points, const uint32_t *listed, uint32_t first, uint32_t end,
                        uint32_t corners[3]);
/* Appends that triangle and its three ghosts, for which there is room. */
void mesh_plant_triangle(triangle_mesh *mesh, const uint32_t corners[3]);

/* Flips the edges in mesh->pending, and then the edges round each flip, until all are Delaunay or
 * constrained. */
trigon_status mesh_legalize(trigon_context *context, triangle_mesh *mesh);
/* One flip of that, for a caller that looks at the two triangles that each makes. *flipped is false once no
 * edge is left to flip. */
trigon_status mesh_flip_next(trigon_context *context, triangle_mesh *mesh, uint32_t made[2], bool *flipped);

/* Whether an edge is unconstrained, between real triangles, and not Delaunay. */
bool mesh_should_flip(const triangle_mesh *mesh, uint32_t edge);

#endif
