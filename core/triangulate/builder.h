/* A mesh while it is built, between the arrangement and the result. Only its labelled triangles are refined
 * and written out. */
#ifndef TRIGON_TRIANGULATE_BUILDER_H
#define TRIGON_TRIANGULATE_BUILDER_H

#include "core/arrangement/arrangement.h"
#include "core/arrangement/subsegment_map.h"
#include "core/space/arc.h"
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
    circular_arc *arcs;      /* NULL, or the arc that each subsegment is a chord of, with no bulge if none */
    VECTOR(added_vertex) added;
    size_t room;    /* for more vertices */
    size_t thinned; /* vertices that were left out, and have no spoke */
    bool is_peeled; /* subsegments with TRIGON_NONE as their source then enclose the labelled area */
    bool conforming;
    unsigned smoothing; /* rounds that a conforming mesh is still to get, before it is checked again */
    size_t capacity;    /* see trigon_mesh_design */
    /* NULL, or for each given vertex whether an edit was next to it. See builder_leaves_alone. */
    bool *is_disturbed;
    mesh_segment
        *runs; /* NULL, or for each subsegment the ends of its run, with a source that is the run's own */
} mesh_builder;

void mesh_builder_free(mesh_builder *builder);

/* Comes once the arrangement has its labels and all its subsegments. */
trigon_status mesh_builder_start(trigon_context *context, mesh_builder *builder);

/* Sets the room of a mesh that has `present` vertices, or refuses bounds that call for too many. */
trigon_status mesh_builder_find_room(trigon_context *context, mesh_builder *builder,
                                     const trigon_mesh_options *options, size_t present);

/* After an edit, a triangle is refined only if it has an added corner, or three that were disturbed. */
static inline bool builder_leaves_alone(const mesh_builder *builder, uint32_t slot) {
    if (!builder->is_disturbed)
        return false;
    const uint32_t *at = builder->area.mesh.triangles.items[slot].corners, given = builder->given_vertices;
    return at[0] < given && at[1] < given && at[2] < given &&
           !(builder->is_disturbed[at[0]] && builder->is_disturbed[at[1]] && builder->is_disturbed[at[2]]);
}

static inline added_vertex *builder_added(const mesh_builder *builder, uint32_t vertex) {
    return vertex < builder->given_vertices ? NULL : &builder->added.items[vertex - builder->given_vertices];
}

/* The subsegment that a constrained edge is part of. */
static inline uint32_t builder_subsegment(const mesh_builder *builder, uint32_t from, uint32_t to) {
    const added_vertex *known = builder_added(builder, from > to ? from : to);
    return known ? known->subsegment : subsegment_map_find(&builder->map, from, to);
}

static inline bool builder_is_curved(const mesh_builder *builder, uint32_t subsegment) {
    return builder->arcs && builder->arcs[subsegment].bulge != 0;
}

#endif
