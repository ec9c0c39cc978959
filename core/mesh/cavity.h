/* Bowyer-Watson insertion: find the triangles whose circumcircles hold a new vertex, then replace them by a
 * fan. The two steps are separate so that a caller can look at the hole before committing to it. */
#ifndef TRIGON_MESH_CAVITY_H
#define TRIGON_MESH_CAVITY_H

#include "core/mesh/walk.h"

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
