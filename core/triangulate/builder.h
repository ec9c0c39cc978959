/* A mesh while it is built, between the arrangement and the result. Only its labelled triangles are refined
 * and written out. */
#ifndef TRIGON_TRIANGULATE_BUILDER_H
#define TRIGON_TRIANGULATE_BUILDER_H

#include "core/arrangement/arrangement.h"
#include "core/arrangement/subsegment_map.h"
#include "core/triangulate/bounds.h"

/* A vertex that refinement added. */
typedef struct added_vertex {
    uint32_t subsegment; /* that it divides, or TRIGON_NONE */
    uint32_t next;       /* along that subsegment */
    double scale;        /* the greatest shortest edge of the bad triangles that led to it */
} added_vertex;

typedef struct mesh_builder {
    /* If the hull is refined, its edges are added to the subsegments, with TRIGON_NONE as their source. */
    arrangement area;
    subsegment_map map;
    mesh_bounds bounds;
    uint32_t given_vertices; /* the mesh's vertices from here on were added */
    uint32_t *second_vertex; /* along each subsegment */
    VECTOR(added_vertex) added;
    size_t room;    /* for more vertices */
    size_t thinned; /* vertices that were left out, and have no spoke */
    bool is_peeled; /* subsegments with TRIGON_NONE as their source then enclose the labelled area */
    bool conforming;
    unsigned smoothing; /* rounds that a conforming mesh is still to get, before it is checked again */
} mesh_builder;

static inline added_vertex *builder_added(const mesh_builder *builder, uint32_t vertex) {
    return vertex < builder->given_vertices ? NULL : &builder->added.items[vertex - builder->given_vertices];
}

#endif
