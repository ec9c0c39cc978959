/* Bowyer-Watson insertion: find the triangles whose circumcircles hold a new vertex, then replace them by a
 * fan. The two steps are separate so that a caller can look at the hole before committing to it. */
#ifndef TRIGON_MESH_CAVITY_H
#define TRIGON_MESH_CAVITY_H

#include "core/mesh/walk.h"

/* A ghost's circumcircle is taken to be the open half-plane beyond its hull edge, with the open edge
 * itself. */
bool ghost_holds(const trigon_point *points, uint32_t a, uint32_t b, uint32_t c, trigon_point point);

/* Whether the circumcircle of a triangle, real or ghost, holds a point. */
static inline bool cavity_takes(const trigon_point *points, uint32_t a, uint32_t b, uint32_t c,
                                trigon_point point) {
    if (__builtin_expect((a | b | c) == MESH_GHOST, 0))
        return ghost_holds(points, a, b, c, point);
    return circle_holds(points[a], points[b], points[c], point);
}

/* Lists the hole's triangles in mesh->doomed and its edges, counter-clockwise, in mesh->rim. The hole stops
 * at constrained edges, but takes both triangles at a PLACE_EDGE. The place is not a PLACE_VERTEX.
 * With `inside_only` it does not spread among triangles that have no label. */
trigon_status cavity_find(trigon_context *context, triangle_mesh *mesh, trigon_point point, mesh_place place,
                          bool inside_only);

/* Fills the hole just found with a fan round an unused vertex, or fails and changes nothing. The halves of a
 * split edge keep its flags. Afterwards mesh->doomed[i] is the new triangle on rim edge i: that edge is its
 * half-edge 0, and the vertex its corner 2. */
trigon_status cavity_fill(trigon_context *context, triangle_mesh *mesh, uint32_t vertex, mesh_place place);

#endif
