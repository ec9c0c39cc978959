/* A live mesh's constraints. To lift one is to take it out of the triangulation, and to lay it is to put it
 * back. Each vertex has a list of stops: the constraints that end at it or pass through it. */
#ifndef TRIGON_EDIT_LINES_H
#define TRIGON_EDIT_LINES_H

#include "core/edit/live.h"
#include "core/triangulate/creases.h"

static inline bool line_is_border(const trigon_constraint *line) {
    return line->left != line->right;
}

static inline bool line_is_crease(const trigon_constraint *line) {
    return !line_is_border(line) && line->tag == CREASE_TAG;
}

static inline bool line_is_segment(const trigon_constraint *line) {
    return !line_is_border(line) && line->tag < CREASE_TAG;
}

/* In order, or TRIGON_NONE. It may have been dropped. */
static inline uint32_t lines_first(const trigon_mesh *mesh) {
    return mesh->lines.count ? 0 : TRIGON_NONE;
}

/* A constraint between ids. */
static inline trigon_constraint lines_get(const trigon_mesh *mesh, uint32_t line) {
    trigon_constraint copy = mesh->lines.items[line];
    copy.from = live_id(mesh, copy.from);
    copy.to = live_id(mesh, copy.to);
    return copy;
}

/* Whether a vertex lies on the stretch from one vertex to another, past the first. */
bool vertex_lies_ahead(const triangle_mesh *net, uint32_t from, uint32_t to, uint32_t vertex);

/* Goes through the constraints that lie on an edge, in the time of the end that has fewer. */
typedef struct line_cursor {
    uint32_t stop, far;
} line_cursor;

line_cursor lines_on_edge(const trigon_mesh *mesh, uint32_t from, uint32_t to);
/* TRIGON_NONE after the last. */
uint32_t lines_next(const trigon_mesh *mesh, line_cursor *cursor);

/* The half-edge by which a constraint goes on from one of its vertices but the last. */
uint32_t lines_follow(const trigon_mesh *mesh, uint32_t line, uint32_t vertex);

/* Replaces `lines` with the constraints that stop at a vertex or, with no triangles, end there. */
trigon_status lines_list_at(trigon_context *context, const trigon_mesh *mesh, uint32_t vertex,
                            index_vector *lines);

/* Adds a constraint, lifted, with the next number. In order it follows `before`, or all for TRIGON_NONE. */
trigon_status lines_add(trigon_context *context, trigon_mesh *mesh, trigon_constraint line, uint32_t before);
/* Takes a constraint that is not lifted out for good. Its ends stay anchors. */
trigon_status lines_drop(trigon_context *context, trigon_mesh *mesh, uint32_t line);
trigon_status lines_drop_creases(trigon_context *context, trigon_mesh *mesh);
/* Frees an anchor at which no constraint ends any more. None is lifted. */
trigon_status lines_release_end(trigon_context *context, trigon_mesh *mesh, uint32_t vertex);

/* Moves the constraints at a vertex to mesh->lifted, but drops the creases. */
trigon_status lines_lift_at(trigon_context *context, trigon_mesh *mesh, uint32_t vertex, uint32_t cause);
/* Notes that a vertex is about to divide a constrained edge. */
trigon_status lines_divide(trigon_context *context, trigon_mesh *mesh, uint32_t edge, uint32_t vertex);
/* Lays the rest of mesh->lifted, and fails if one would cross another. */
trigon_status lines_lay_lifted(trigon_context *context, trigon_mesh *mesh);

/* Takes back the log's changes of the lists. */
void lines_undo(trigon_mesh *mesh);

#endif
