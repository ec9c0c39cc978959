/* A mesh with a height at each vertex, as a surface. */
#ifndef TRIGON_MESH_SURFACE_H
#define TRIGON_MESH_SURFACE_H

#include "core/exact/barycentric.h"
#include "core/mesh/walk.h"

/* The height of the point between two vertices that is nearest to `point`. */
static inline double surface_height_on_edge(const triangle_mesh *mesh, const double *heights, uint32_t from,
                                            uint32_t to, trigon_point point) {
    double share = segment_nearest_share(mesh_point(mesh, from), mesh_point(mesh, to), point);
    return share == 1 ? heights[to] : heights[from] + share * (heights[to] - heights[from]);
}

/* A place on a surface, as weights of vertices. */
typedef struct surface_blend {
    uint32_t corners[3];
    double weights[3];
} surface_blend;

/* Finds a point or, outside the hull, the hull's nearest point, in a mesh that has triangles. *near is a
 * half-edge to start from, and is updated. The corners are in an order that depends only on their places. */
trigon_status surface_find(trigon_context *context, const triangle_mesh *mesh, trigon_point point,
                           uint32_t *near, surface_blend *blend);

/* The height at a point or, outside the hull, at the hull's nearest point. The mesh has a vertex; if it has
 * no triangles they are numbered along their line. *near is a half-edge to start from or TRIGON_NONE, and is
 * updated. */
trigon_status surface_height_near(trigon_context *context, const triangle_mesh *mesh, const double *heights,
                                  trigon_point point, uint32_t *near, double *height);
/* The same for a caller that counts the work itself. */
double surface_height_at(const triangle_mesh *mesh, const double *heights, trigon_point point, uint32_t *near,
                         uint32_t *steps);

#endif
