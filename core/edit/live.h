/* The inside of a mesh that is edited. Its vertices are numbered for locality, and not by their ids. */
#ifndef TRIGON_EDIT_LIVE_H
#define TRIGON_EDIT_LIVE_H

#include "core/mesh/hints.h"
#include "core/mesh/journal.h"
#include "trigon/mesh.h"

/* Flags beside the public ones. */
enum {
    VERTEX_TIED = 0x08,    /* it ended a constraint once, and its duplicates still go where it goes */
    VERTEX_ANCHOR = 0x20,  /* it ends a constraint other than a crease */
    VERTEX_MOVING = 0x40,  /* in the present edit */
    VERTEX_CARRIED = 0x80, /* its duplicates have moved with it in the present edit */
    /* Those that the contents have. */
    VERTEX_PUBLIC = TRIGON_VERTEX_REMOVED | TRIGON_VERTEX_DUPLICATE | TRIGON_VERTEX_FRINGE | VERTEX_TIED,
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

/* Constraints are kept in a list, so that the pieces of one can take its place in order. */
typedef struct line_link {
    uint32_t next; /* or TRIGON_NONE */
    bool is_dropped;
} line_link;

typedef struct kept_link {
    uint32_t line;
    line_link link;
} kept_link;

/* The vertices that were created at one place. Those from mesh->duplicates[first] up to [end] that are still
 * duplicates lie under the host. */
typedef struct duplicate_group {
    uint32_t host, first, end;
} duplicate_group;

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
    VECTOR(kept_link) links;
    index_vector hosts; /* that others have replaced */
    uint32_t line_count, last_line;
    trigon_mesh_summary summary;
    bool is_open;
} edit_log;

struct trigon_mesh {
    triangle_mesh net; /* has no triangles while the vertices are on one line; no constraint is laid then */
    VECTOR(vertex_record) records;
    index_vector vertex_of;          /* by id */
    VECTOR(trigon_constraint) lines; /* between vertices */
    VECTOR(line_link) links;         /* for each of those; the list starts at 0 */
    uint32_t last_line;
    bool may_have_creases;
    index_vector first_stop; /* for each vertex, or TRIGON_NONE */
    VECTOR(line_stop) stops;
    uint32_t free_stop;
    index_vector duplicates; /* as they were at creation, by group and then by id */
    VECTOR(duplicate_group) groups;
    index_vector group_of; /* for each vertex that the mesh was created with; empty if there are no groups */
    hint_tree hints;
    trigon_mesh_summary summary;
    bool has_regions;
    uint32_t last_mark;         /* no triangle has a higher one */
    VECTOR(lifted_line) lifted; /* in the present edit */
    size_t laid_count;          /* of those, the first this many are back */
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

/* Logs a vertex as it is. */
trigon_status live_keep_vertex(trigon_context *context, trigon_mesh *mesh, uint32_t vertex);
/* Keeps the triangles round a vertex, so that they are labelled again. */
trigon_status live_keep_star(trigon_context *context, trigon_mesh *mesh, uint32_t vertex);

#endif
