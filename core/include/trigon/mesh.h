/* A triangulation that is kept, sampled, and edited where it lies. */
#ifndef TRIGON_MESH_H
#define TRIGON_MESH_H

#include "trigon/sample.h"
#include "trigon/triangulate.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Always the constrained Delaunay triangulation of its vertices and constraints, so no result depends on the
 * edits that led to it. Any number of threads may call the functions that take it as const, while none calls
 * the others. Wherever a triangle is given, it is counter-clockwise from its lowest id, and lists of
 * triangles are sorted. */
typedef struct trigon_mesh trigon_mesh;

/* A straight edge that must appear. It moves with its ends. Other vertices that lie on it divide it, and are
 * free to leave. */
typedef struct trigon_constraint {
    uint32_t from, to;
    uint32_t tag, side; /* as in a trigon_triangulation */
    uint32_t left,
        right; /* the regions that it separates, either of which may be TRIGON_NONE; equal if none */
} trigon_constraint;

/* Flags of a vertex. */
enum {
    TRIGON_VERTEX_REMOVED = 1,
    /* Unused while a vertex of lower id is at the same place. It takes that one's place if that leaves. */
    TRIGON_VERTEX_DUPLICATE = 2,
    /* On a hull that refinement divided. Rounding leaves slivers among such vertices, which are left out. */
    TRIGON_VERTEX_FRINGE = 4
};

/* All that determines a mesh. A vertex's id is its index. */
typedef struct trigon_mesh_contents {
    trigon_point *vertices;
    double *heights; /* or NULL */
    uint8_t *flags;
    size_t vertex_count;
    trigon_constraint *constraints;
    size_t constraint_count;
    bool has_regions; /* then only their triangles count; otherwise the whole hull does */
} trigon_mesh_contents;

/* trigon_triangulate, which also gives the contents of the same mesh. The caller frees both. */
trigon_status trigon_mesh_plan(trigon_context *context, const trigon_mesh_input *input,
                               const trigon_mesh_options *options, trigon_triangulation *result,
                               trigon_mesh_contents *contents);
/* The same with further steps. `contents` may be NULL. In them, points that max_error left out are removed,
 * and what max_edge left is a region, whose border has the tag TRIGON_NONE and is not listed as segments. */
trigon_status trigon_mesh_plan_shaped(trigon_context *context, const trigon_mesh_input *input,
                                      const trigon_mesh_options *options, const trigon_mesh_shaping *shaping,
                                      trigon_triangulation *result, trigon_mesh_contents *contents);
void trigon_mesh_contents_free(trigon_mesh_contents *contents);

/* Copies and checks the contents, and builds the mesh in about n log n time. Contents that no mesh has are
 * TRIGON_BAD_COORDINATE, TRIGON_BAD_ARGUMENT or TRIGON_CONFLICT. */
trigon_status trigon_mesh_create(trigon_context *context, const trigon_mesh_contents *contents,
                                 trigon_mesh **mesh);
/* NULL is fine. */
void trigon_mesh_destroy(trigon_mesh *mesh);

typedef struct trigon_mesh_summary {
    size_t ids;      /* ever given out; the next inserted vertex gets this one */
    size_t vertices; /* not removed */
    size_t triangles;
    size_t bytes;
    bool has_heights;
} trigon_mesh_summary;

/* Constant time. */
trigon_mesh_summary trigon_mesh_describe(const trigon_mesh *mesh);

/* Copies of the mesh as it is now, which the caller frees. Linear time. In the triangulation a removed vertex
 * is NaN, there are no warnings, quality.complete is true and quality.exempt is 0. */
trigon_status trigon_mesh_get_contents(trigon_context *context, const trigon_mesh *mesh,
                                       trigon_mesh_contents *contents);
trigon_status trigon_mesh_get_triangulation(trigon_context *context, const trigon_mesh *mesh,
                                            trigon_triangulation *result);

/* An empty mesh has heights from then on if its first insertion has one. With a NaN height, a moved vertex
 * keeps its own, and an inserted one takes the surface's before the edit. */
typedef struct trigon_placement {
    trigon_point at;
    double height;
    uint32_t id; /* of the vertex to move; ignored in an insertion */
} trigon_placement;

/* Borrowed. Vertices are removed, then moved, then inserted. Only where they end up can conflict, so two may
 * change places. A vertex may lie outside the regions, and is then in no triangle. */
typedef struct trigon_edit {
    const uint32_t *remove;
    const trigon_placement *move, *insert;
    size_t remove_count, move_count, insert_count;
} trigon_edit;

/* Three ids a triangle. One whose region changed is in both lists; one that only changed shape is in
 * neither. */
typedef struct trigon_delta {
    uint32_t first_inserted; /* the others follow in order */
    uint32_t *added, *removed;
    uint32_t *added_tags; /* NULL if there are no regions */
    size_t added_count, removed_count;
} trigon_delta;

/* Does all of the edit or, on any failure, none. The time is that of the triangles and constraints that it
 * touches, but for a mesh whose vertices are all on one line. The caller frees *delta.
 *
 * The error's vertex is the id at fault, or the one that an insertion would have got.
 * TRIGON_BAD_ARGUMENT: no such id, or a height for a mesh that has vertices and no heights.
 * TRIGON_CONFLICT: the vertex was removed before, ends a constraint and is to be removed, or lands on
 * another; or constraints would cross, or a region would collapse, turn inside out or leave its place among
 * the others. */
trigon_status trigon_mesh_edit(trigon_context *context, trigon_mesh *mesh, const trigon_edit *edit,
                               trigon_delta *delta);
/* Takes back the latest call of trigon_mesh_edit, if that succeeded and has not been taken back. */
void trigon_mesh_undo(trigon_mesh *mesh);
void trigon_delta_free(trigon_delta *delta);

/* Of the triangles that hold a point on an edge or a vertex, the first in order is given. A point with a NaN
 * is in none; one past TRIGON_MAX_MAGNITUDE is TRIGON_BAD_COORDINATE, with its index as the error's vertex.
 * About log n time a point, and less in large batches. Uses the context's executor. */
trigon_status trigon_mesh_sample(trigon_context *context, const trigon_mesh *mesh, const trigon_point *points,
                                 size_t count, trigon_sample *samples);

#ifdef __cplusplus
}
#endif
#endif
