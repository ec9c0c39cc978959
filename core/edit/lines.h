/* A live mesh's constraints. To lift one is to take it out of the triangulation, and to lay it is to put it
 * back. Each vertex has a list of stops: the constraints that end at it or pass through it. */
#ifndef TRIGON_EDIT_LINES_H
#define TRIGON_EDIT_LINES_H

#include "core/edit/live.h"

static inline bool line_is_border(const trigon_constraint *line) {
    return line->left != line->right;
}

/* Goes through the constraints that lie on an edge, in the time of the end that has fewer. */
typedef struct line_cursor {
    uint32_t stop, far;
} line_cursor;

line_cursor lines_on_edge(const trigon_mesh *mesh, uint32_t from, uint32_t to);
/* TRIGON_NONE after the last. */
uint32_t lines_next(const trigon_mesh *mesh, line_cursor *cursor);

/* The half-edge by which a constraint goes on from one of its vertices but the last. */
uint32_t lines_follow(const trigon_mesh *mesh, uint32_t line, uint32_t vertex);

/* Moves the constraints at a vertex to mesh->lifted. */
trigon_status lines_lift_at(trigon_context *context, trigon_mesh *mesh, uint32_t vertex, uint32_t cause);
/* Notes that a vertex is about to divide a constrained edge. */
trigon_status lines_divide(trigon_context *context, trigon_mesh *mesh, uint32_t edge, uint32_t vertex);
/* Lays those of mesh->lifted, and fails if one would cross another. */
trigon_status lines_lay_lifted(trigon_context *context, trigon_mesh *mesh);

/* Takes back the log's changes of the lists. */
void lines_undo(trigon_mesh *mesh);

#endif
