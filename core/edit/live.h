/* The inside of a mesh that is edited. Its vertices are numbered for locality, and not by their ids. */
#ifndef TRIGON_EDIT_LIVE_H
#define TRIGON_EDIT_LIVE_H

#include "core/edit/hints.h"
#include "core/mesh/journal.h"
#include "trigon/mesh.h"

/* Flags beside the public ones. */
enum {
    VERTEX_ANCHOR = 0x20, /* it ends a constraint */
    VERTEX_MOVING = 0x40, /* in the present edit */
    VERTEX_WOKEN = 0x80,  /* it was a duplicate until the present edit */
    VERTEX_PUBLIC = TRIGON_VERTEX_REMOVED | TRIGON_VERTEX_DUPLICATE | TRIGON_VERTEX_FRINGE,
    VERTEX_IDLE = TRIGON_VERTEX_REMOVED | TRIGON_VERTEX_DUPLICATE
};

typedef struct vertex_record {
    double height;
    uint32_t id;
    uint8_t flags;
} vertex_record;

/* A cell of the list of the constraints that end at or pass through a vertex. */
typedef struct line_stop {
    uint32_t line, next;
} line_stop;

typedef struct stop_change {
    uint32_t vertex, line;
    bool added;
} stop_change;

typedef struct kept_vertex {
    uint32_t vertex;
    bool was_unused;
    trigon_point at;
    vertex_record record;
} kept_vertex;

/* A constraint that is out of the triangulation for now, and the vertex whose change called for that. */
typedef struct lifted_line {
    uint32_t line, cause;
} lifted_line;

typedef struct placed_vertex {
    trigon_point at;
    uint32_t id;
} placed_vertex;

/* What the latest edit changed, as it was before. */
typedef struct edit_log {
    mesh_journal triangles;
    VECTOR(kept_vertex) vertices;
    VECTOR(stop_change) stops;
    trigon_mesh_summary summary;
    bool is_open;
} edit_log;

struct trigon_mesh {
    triangle_mesh net; /* has no triangles while the vertices are on one line; no constraint is laid then */
    VECTOR(vertex_record) records;
    index_vector vertex_of;          /* by id */
    VECTOR(trigon_constraint) lines; /* between vertices */
    index_vector first_stop;         /* for each vertex, or TRIGON_NONE */
    VECTOR(line_stop) stops;
    uint32_t free_stop;
    VECTOR(placed_vertex) duplicates; /* as they were at creation, in placed_vertex_compare's order */
    hint_tree hints;
    trigon_mesh_summary summary;
    bool has_regions;
    uint32_t last_mark; /* no triangle has a higher one */
    VECTOR(lifted_line) lifted;
    edit_log log;
};

static inline uint32_t live_id(const trigon_mesh *mesh, uint32_t vertex) {
    return mesh->records.items[vertex].id;
}

static inline bool live_is_flat(const trigon_mesh *mesh) {
    return mesh->net.triangles.count == 0;
}

/* A half-edge near a point, in a mesh that has triangles. Starts to load what lies round it. */
uint32_t live_find_near(const trigon_mesh *mesh, trigon_point point);
/* Prefetches the data round a vertex. */
void live_prefetch(const trigon_mesh *mesh, uint32_t vertex);

/* Records an error that names an id, and evaluates to its status. */
#define LIVE_FAIL(context, status, id, ...)                                                                  \
    (context_record(context, status, __VA_ARGS__), (context)->error.vertex = (id), status)

/* A triangle as callers see it. */
typedef struct named_triangle {
    uint32_t ids[3], label;
} named_triangle;

/* Which corner of a real triangle has the lowest id. */
static inline uint32_t live_first_corner(const trigon_mesh *mesh, const mesh_triangle *triangle) {
    uint32_t a = live_id(mesh, triangle->corners[0]), b = live_id(mesh, triangle->corners[1]),
             c = live_id(mesh, triangle->corners[2]);
    return (uint32_t)((b < a) & (b < c)) + 2 * (uint32_t)((c < a) & (c < b));
}

static inline named_triangle live_name(const trigon_mesh *mesh, const mesh_triangle *triangle) {
    uint32_t first = live_first_corner(mesh, triangle);
    named_triangle name = {.label = triangle->label};
    for (uint32_t i = 0; i < 3; i++)
        name.ids[i] = live_id(mesh, triangle->corners[(first + i) % 3]);
    return name;
}

/* For qsort: by ids and then label; by place and then id. */
int named_triangle_compare(const void *left, const void *right);
int placed_vertex_compare(const void *left, const void *right);

/* Appends a vertex that no triangle uses yet. The caller sets vertex_of. */
trigon_status live_add_vertex(trigon_context *context, trigon_mesh *mesh, trigon_point at,
                              vertex_record record);

/* The first of mesh->duplicates that is not before a place. */
size_t live_find_duplicates(const trigon_mesh *mesh, trigon_point at);

#endif
