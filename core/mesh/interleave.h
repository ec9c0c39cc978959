/* Bowyer-Watson insertion into several separate triangulations at once, which share a mesh's arrays.
 *
 * Inserting one point is a chain of loads and of branches that no processor can predict. Here each pass takes
 * one step for a point of every triangulation, without a branch on the data, so the steps overlap. */
#ifndef TRIGON_MESH_INTERLEAVE_H
#define TRIGON_MESH_INTERLEAVE_H

#include "core/mesh/mesh.h"

enum {
    MOST_INTERLEAVED = 8
};

/* The vertices from `first` up to `end`, whose triangles take the slots from 2 x first up to `end_slot`. */
typedef struct mesh_strip {
    uint32_t first, end, end_slot;
} mesh_strip;

/* Inserts the vertices of strips that have their first triangle, and no constraints or labels. If a vertex is
 * at the place of an earlier one, vertex_of[input[vertex]] is set to that. What becomes of a strip does not
 * depend on the others. */
trigon_status mesh_insert_interleaved(trigon_context *context, const triangle_mesh *mesh, mesh_strip *strips,
                                      size_t count, const uint32_t *input, uint32_t *vertex_of);

#endif
