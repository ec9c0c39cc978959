/* A mesh on its way from the arrangement to the result. The labelled triangles are the ones that count. */
#ifndef TRIGON_TRIANGULATE_BUILDER_H
#define TRIGON_TRIANGULATE_BUILDER_H

#include "core/arrangement/arrangement.h"
#include "core/arrangement/subsegment_map.h"
#include "core/triangulate/bounds.h"

/* A vertex that refinement added. */
typedef struct added_vertex {
    uint32_t subsegment; /* that it divides, or TRIGON_NONE */
    uint32_t next;       /* along that subsegment */
    double scale; /* the longest edge that was too short for its triangle, among those that led to it */
} added_vertex;

typedef struct mesh_builder {
    /* Before refinement, the hull's edges join its subsegments, with TRIGON_NONE as their source. */
    arrangement area;
    subsegment_map map;
    mesh_bounds bounds;
    uint32_t given_vertices; /* the mesh's vertices from here on were added */
    uint32_t *second_vertex; /* along each subsegment */
    VECTOR(added_vertex) added;
    size_t room; /* for more vertices */
} mesh_builder;

static inline added_vertex *builder_added(const mesh_builder *builder, uint32_t vertex) {
    return vertex < builder->given_vertices ? NULL : &builder->added.items[vertex - builder->given_vertices];
}

#endif
