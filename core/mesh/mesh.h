/* A triangulation's storage and topology. Nothing here looks at coordinates.
 *
 * The triangles cover the convex hull, and each hull edge has a ghost triangle beyond it whose third corner
 * is MESH_GHOST, so every edge has two sides. While all points are on one line there are no triangles.
 *
 * Half-edge 4t + i runs counter-clockwise round triangle t, from corner i to the next. */
#ifndef TRIGON_MESH_MESH_H
#define TRIGON_MESH_MESH_H

#include "core/base/assert.h"
#include "core/base/vector.h"
#include "trigon/geometry.h"

#define MESH_GHOST TRIGON_NONE

/* A vertex adds two triangles, and so eight half-edge numbers. This limit keeps those numbers below the flag
 * bits. */
#define MESH_MAX_VERTICES 100000000U

/* Flags that both halves of an edge carry beside their twin. */
#define EDGE_CONSTRAINED 0x80000000U
#define EDGE_ODD 0x40000000U /* an odd number of ring edges lie here */
#define EDGE_FLAGS (EDGE_CONSTRAINED | EDGE_ODD)

/* A free slot has MESH_GHOST at every corner. */
typedef struct mesh_triangle {
    uint32_t corners[3];
    union {
        uint32_t label;     /* the region that it belongs to, or TRIGON_NONE */
        uint32_t next_free; /* in a free slot */
    };
    uint32_t twins[3];
    uint32_t mark; /* scratch for whoever is working on the mesh */
} mesh_triangle;

/* An edge of the hole that a new vertex will fill. */
typedef struct cavity_edge {
    uint32_t outer;  /* the half-edge outside the hole, with its flags */
    uint32_t origin; /* where the edge starts, going counter-clockwise round the hole */
    uint32_t label;  /* of the triangle that was inside it */
} cavity_edge;

typedef VECTOR(trigon_point) point_vector;

typedef struct mesh_journal mesh_journal;

/* Zeros are a valid mesh to clear, build into or free. Building again reuses its memory. */
typedef struct triangle_mesh {
    point_vector points;
    index_vector spokes; /* for each vertex a half-edge that leaves it, or TRIGON_NONE if it is unused */
    VECTOR(mesh_triangle) triangles;
    uint32_t free_slot, free_count;
    mesh_journal *journal; /* borrowed, or NULL */
    /* Scratch of the operations on the mesh. */
    index_vector pending, doomed;
    VECTOR(cavity_edge) rim;
} triangle_mesh;

static inline uint32_t edge_of(uint32_t triangle, uint32_t corner) {
    return triangle << 2 | corner;
}

static inline uint32_t edge_triangle(uint32_t edge) {
    return edge >> 2;
}

static inline uint32_t edge_next(uint32_t edge) {
    return (edge & 3) == 2 ? edge - 2 : edge + 1;
}

static inline uint32_t edge_previous(uint32_t edge) {
    return (edge & 3) == 0 ? edge + 2 : edge - 1;
}

static inline mesh_triangle *mesh_face(const triangle_mesh *mesh, uint32_t edge) {
    ASSERT(edge_triangle(edge) < mesh->triangles.count && (edge & 3) < 3);
    return &mesh->triangles.items[edge_triangle(edge)];
}

/* The vertices that a half-edge leaves, reaches and faces. */
static inline uint32_t mesh_origin(const triangle_mesh *mesh, uint32_t edge) {
    return mesh_face(mesh, edge)->corners[edge & 3];
}

static inline uint32_t mesh_target(const triangle_mesh *mesh, uint32_t edge) {
    return mesh_origin(mesh, edge_next(edge));
}

static inline uint32_t mesh_apex(const triangle_mesh *mesh, uint32_t edge) {
    return mesh_origin(mesh, edge_previous(edge));
}

/* The twin together with the edge's flags. */
static inline uint32_t mesh_link(const triangle_mesh *mesh, uint32_t edge) {
    return mesh_face(mesh, edge)->twins[edge & 3];
}

static inline uint32_t mesh_twin(const triangle_mesh *mesh, uint32_t edge) {
    return mesh_link(mesh, edge) & ~EDGE_FLAGS;
}

static inline bool mesh_is_constrained(const triangle_mesh *mesh, uint32_t edge) {
    return mesh_link(mesh, edge) & EDGE_CONSTRAINED;
}

/* The next half-edge counter-clockwise round the same origin. */
static inline uint32_t mesh_rotate(const triangle_mesh *mesh, uint32_t edge) {
    return mesh_twin(mesh, edge_previous(edge));
}

/* The next constrained half-edge counter-clockwise round the origin of one, which may be that same one. */
static inline uint32_t mesh_next_constraint(const triangle_mesh *mesh, uint32_t edge) {
    do
        edge = mesh_rotate(mesh, edge);
    while (!mesh_is_constrained(mesh, edge));
    return edge;
}

static inline trigon_point mesh_point(const triangle_mesh *mesh, uint32_t vertex) {
    ASSERT(vertex < mesh->points.count);
    return mesh->points.items[vertex];
}

/* Neither a ghost nor a free slot. */
static inline bool triangle_is_real(const mesh_triangle *triangle) {
    return (triangle->corners[0] | triangle->corners[1] | triangle->corners[2]) != MESH_GHOST;
}

static inline bool triangle_is_free(const mesh_triangle *triangle) {
    return (triangle->corners[0] & triangle->corners[1]) == MESH_GHOST;
}

/* Real and inside a region. */
static inline bool triangle_is_inside(const mesh_triangle *triangle) {
    return triangle_is_real(triangle) && triangle->label != TRIGON_NONE;
}

/* Makes `edge` and the half-edge in `link` twins, with the flags in `link`. */
static inline void mesh_join(triangle_mesh *mesh, uint32_t edge, uint32_t link) {
    uint32_t twin = link & ~EDGE_FLAGS;
    mesh_face(mesh, edge)->twins[edge & 3] = link;
    mesh_face(mesh, twin)->twins[twin & 3] = edge | (link & EDGE_FLAGS);
}

/* Empties the mesh and keeps its memory. */
void mesh_clear(triangle_mesh *mesh);
void mesh_free(triangle_mesh *mesh);

/* Fails if that is more than MESH_MAX_VERTICES. */
trigon_status mesh_check_size(trigon_context *context, size_t vertex_count);

/* Adds a vertex that no triangle uses yet. */
trigon_status mesh_add_vertex(trigon_context *context, triangle_mesh *mesh, trigon_point point,
                              uint32_t *vertex);

/* Makes room for `count` more triangles, so that mesh_take_slot cannot fail. Moves the triangles. */
static inline trigon_status mesh_reserve(trigon_context *context, triangle_mesh *mesh, size_t count) {
    return VECTOR_RESERVE(context, &mesh->triangles, mesh->triangles.count + count);
}

static inline uint32_t mesh_take_slot(triangle_mesh *mesh) {
    ASSERT(mesh->free_count > 0 || mesh->triangles.count < mesh->triangles.capacity);
    if (mesh->free_count == 0)
        return (uint32_t)mesh->triangles.count++;
    uint32_t slot = mesh->free_slot;
    ASSERT(triangle_is_free(&mesh->triangles.items[slot]));
    mesh->free_slot = mesh->triangles.items[slot].next_free;
    mesh->free_count--;
    return slot;
}

void mesh_release_slot(triangle_mesh *mesh, uint32_t slot);

/* Writes a triangle's corners and label, and makes its edges their origins' spokes. Twins are left. */
void mesh_set_triangle(triangle_mesh *mesh, uint32_t slot, uint32_t a, uint32_t b, uint32_t c,
                       uint32_t label);

/* Turns an edge into the other diagonal of its two triangles, which keep their slots. The new diagonal is
 * half-edge 2 of both. */
void mesh_flip(triangle_mesh *mesh, uint32_t edge);

/* Drops the free slots, and sorts the triangles by their lowest vertices, so that they have the same locality
 * in memory as the vertices. */
trigon_status mesh_sort_triangles(trigon_context *context, triangle_mesh *mesh);

/* The half-edge from one vertex to another, or TRIGON_NONE. Costs the lower of their degrees. */
uint32_t mesh_find_edge(const triangle_mesh *mesh, uint32_t from, uint32_t to);

#endif
