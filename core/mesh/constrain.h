/* Forcing segments into a triangulation. Segments that cross are reported, never split here. */
#ifndef TRIGON_MESH_CONSTRAIN_H
#define TRIGON_MESH_CONSTRAIN_H

#include "core/mesh/mesh.h"

typedef struct mesh_segment {
    uint32_t from, to;
    uint32_t source; /* the caller's own number, which a segment's subsegments inherit */
} mesh_segment;

typedef VECTOR(mesh_segment) mesh_segment_vector;

typedef struct constraint_set {
    mesh_segment_vector *segments; /* between distinct vertices that are in use */
    uint32_t first_odd;            /* segments of this source and higher toggle EDGE_ODD */
    index_vector *blocked;         /* gets the index of each segment that would cross an earlier one */
    bool overlapped;               /* set if some edge may have been constrained twice */
    size_t cuts;                   /* counts the subsegments appended */
} constraint_set;

/* Segments that run along each other can be cut at a quadratic number of vertices. */
#define MESH_MAX_CUTS 16000000U

/* Fails if that is more than MESH_MAX_CUTS. */
trigon_status mesh_check_cuts(trigon_context *context, size_t cuts);

/* Makes each segment an edge and keeps the mesh constrained Delaunay. A segment that passes through vertices
 * is cut at them: one subsegment takes its place and the others are appended. */
trigon_status mesh_constrain(trigon_context *context, triangle_mesh *mesh, constraint_set *set);

#endif
