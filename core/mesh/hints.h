/* Where to start a walk: a k-d tree whose leaves each remember a vertex that was in them. A hint may be
 * stale, which costs only time. */
#ifndef TRIGON_MESH_HINTS_H
#define TRIGON_MESH_HINTS_H

#include "core/mesh/mesh.h"

typedef struct hint_split {
    double at;
    bool on_y;
} hint_split;

/* Node n, from 1, has the children 2n and 2n + 1. */
typedef struct hint_tree {
    hint_split *splits;
    uint32_t *vertices; /* for each leaf, or TRIGON_NONE */
    size_t leaf_count;
    size_t changes_left; /* before the tree is worth building again */
} hint_tree;

/* Replaces the tree, which starts as zeros, or fails and leaves it. */
trigon_status hints_build(trigon_context *context, const triangle_mesh *mesh, hint_tree *tree);

/* Call after a vertex is put in, and before one is taken out. */
void hints_note_arrival(hint_tree *tree, const triangle_mesh *mesh, uint32_t vertex);
void hints_note_departure(hint_tree *tree, const triangle_mesh *mesh, uint32_t vertex);

/* A vertex that was once near a point, or TRIGON_NONE. */
uint32_t hints_guess(const hint_tree *tree, trigon_point point);

/* A half-edge near a point, in a mesh that has triangles. */
uint32_t hints_find(const hint_tree *tree, const triangle_mesh *mesh, trigon_point point);

#endif
