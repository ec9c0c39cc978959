/* A mesh as a solver wants it: only the nodes that are used, mid-side nodes, and named sets. Nodes and
 * elements count from 0 here. */
#ifndef TRIGON_API_EXPORT_MODEL_H
#define TRIGON_API_EXPORT_MODEL_H

#include "api/handlers/request/call.h"
#include "trigon/triangulate.h"

/* The names of the units that LandXML can state, ending with NULL. */
extern const char *const export_unit_words[];

typedef struct export_unit {
    unsigned choice; /* of those */
    bool is_given;
} export_unit;

/* A vertex whose x is NaN has been removed, and nothing uses it. */
typedef struct mesh_export {
    export_unit unit;
    const trigon_triangulation *mesh;
    bool plane_stress; /* or else plane strain */
    bool quadratic;    /* six-node triangles */
    bool neighbors;
    size_t worst; /* how many of the poorest triangles to list */
    bool has_box;
    trigon_box box; /* that Voronoi cells are cut to */
} mesh_export;

typedef struct model_node {
    trigon_point at;
    double height;   /* 0 if the mesh has none */
    uint32_t vertex; /* TRIGON_NONE for a mid-side node */
} model_node;

/* One of the mesh's segments. Its element is the one on its left, or else the only one. */
typedef struct model_edge {
    uint32_t nodes[3]; /* its ends, then its middle if there is one */
    uint32_t element;
    uint32_t face; /* the element's corner that this face leaves, counter-clockwise */
} model_edge;

/* A region, whose members are elements; or a ring or segment, or one side of it, whose members are nodes.
 * No set is empty, and members ascend. */
typedef struct model_set {
    char name[32];
    uint32_t tag;
    uint32_t side; /* TRIGON_NONE unless it is a side */
    size_t first_member, member_count;
    size_t first_edge, edge_count;
} model_set;

typedef VECTOR(model_set) model_set_vector;

typedef struct mesh_model {
    char title[72]; /* one line, which tells of warnings and of unfinished refinement */
    bool plane_stress, quadratic;
    export_unit unit;
    VECTOR(model_node) nodes;
    uint32_t *elements; /* corners counter-clockwise, then the middles of faces 0, 1 and 2 */
    size_t element_count, nodes_per_element, nodes_per_edge;
    const uint32_t *element_tags; /* borrowed; NULL for all zeros */
    model_edge *edges;            /* in order of tag and side */
    size_t edge_count;
    model_set_vector regions;
    model_set_vector boundaries; /* each ring or segment, followed by its sides */
    index_vector members;
} mesh_model;

/* The mesh must have a triangle. The caller frees *model, which starts as zeros, even after a failure. */
trigon_status mesh_model_build(trigon_context *context, const mesh_export *source, mesh_model *model);
void mesh_model_free(mesh_model *model);

static inline const uint32_t *model_element(const mesh_model *model, size_t element) {
    return model->elements + element * model->nodes_per_element;
}

static inline size_t model_element_tag(const mesh_model *model, size_t element) {
    return model->element_tags ? model->element_tags[element] : 0;
}

static inline const uint32_t *model_members(const mesh_model *model, const model_set *set) {
    return model->members.items + set->first_member;
}

#endif
