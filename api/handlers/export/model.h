/* A mesh as a solver wants it: only the nodes that are used, mid-side nodes, and named sets. Nodes and
 * elements count from 0 here. */
#ifndef TRIGON_API_EXPORT_MODEL_H
#define TRIGON_API_EXPORT_MODEL_H

#include "api/catalog/meshes/legend.h"
#include "api/handlers/request/call.h"
#include "trigon/triangulate.h"

/* The names of the units that LandXML can state, ending with NULL. */
extern const char *const export_unit_words[];

typedef struct export_unit {
    unsigned choice; /* of those */
    bool is_given;
} export_unit;

/* Which boundaries are the physical curves of a Gmsh file. By default they are the named ones in a mesh made
 * from `regions`, and else both sides and rings. */
typedef enum export_groups {
    GROUPS_DEFAULT,
    GROUPS_SIDES,
    GROUPS_RINGS
} export_groups;

/* A vertex whose x is NaN has been removed, and nothing uses it. */
typedef struct mesh_export {
    export_unit unit;
    export_groups groups;
    const trigon_triangulation *mesh;
    const trigon_height_pairs *height_pairs; /* of its warnings, or NULL */
    const mesh_legend *legend;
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

/* One of the mesh's segments. Its element is the one on its left, or else the only one; in a named boundary,
 * it is that of the region that gave the name, if either is. */
typedef struct model_edge {
    uint32_t nodes[3]; /* its ends, then its middle if there is one */
    uint32_t element;
    uint32_t face; /* the element's corner that this face leaves, counter-clockwise */
} model_edge;

/* A region, whose members are elements; or a ring or segment, one side of it or a named boundary, whose
 * members are nodes. No set is empty, and members ascend. */
typedef struct model_set {
    char name[LIMIT_SET_NAME + 1];
    bool is_named; /* a boundary, whose tag is then its index among those */
    uint32_t tag;
    uint32_t side; /* TRIGON_NONE unless it is a side */
    size_t first_member, member_count;
    size_t first_edge, edge_count;
} model_set;

typedef VECTOR(model_set) model_set_vector;

typedef struct mesh_model {
    char title[104]; /* one line, which tells of warnings, straight middles and unfinished refinement */
    size_t straight_middles; /* mid-side nodes that belong on an arc, and were left on its chord */
    bool plane_stress, quadratic;
    export_unit unit;
    export_groups groups;
    VECTOR(model_node) nodes;
    uint32_t *elements; /* corners counter-clockwise, then the middles of faces 0, 1 and 2 */
    size_t element_count, nodes_per_element, nodes_per_edge;
    uint32_t *element_tags; /* NULL for all zeros; regions of one name have the first one's */
    model_edge *edges;      /* in order of tag and side; after the count, those of named boundaries */
    size_t edge_count;
    size_t named_regions; /* how many `regions` the mesh was made from */
    model_set_vector regions;
    model_set_vector boundaries; /* each ring or segment, followed by its sides; then the named ones */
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
