/* A crease is an edge along which a surface folds. A triangulation that has every crease of a surface has
 * that surface. */
#ifndef TRIGON_TRIANGULATE_CREASES_H
#define TRIGON_TRIANGULATE_CREASES_H

#include "core/triangulate/builder.h"
#include "trigon/mesh.h"

/* The tag of a trigon_constraint that only holds a crease. It is not among the mesh's segments, and gives way
 * to any edit. */
#define CREASE_TAG (TRIGON_NONE - 1)

static inline trigon_constraint crease_constraint(uint32_t from, uint32_t to) {
    return (trigon_constraint){from, to, CREASE_TAG, 0, TRIGON_NONE, TRIGON_NONE};
}

/* Whether the corners of two adjacent triangles lie in one plane, but for rounding. */
bool corners_are_coplanar(const trigon_point corners[4], const double heights[4]);

/* A half-edge for each crease of the labelled triangles, and for each edge at which they end. */
trigon_status creases_list(trigon_context *context, const triangle_mesh *mesh, const double *heights,
                           index_vector *edges);

/* The edges, on subsegments that have no source, that are not Delaunay. The others need no constraint. */
trigon_status creases_list_needed(trigon_context *context, const mesh_builder *builder,
                                  mesh_segment_vector *needed);

#endif
