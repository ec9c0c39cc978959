/* The steps that edits of a live mesh are made of. */
#ifndef TRIGON_EDIT_EDITOR_H
#define TRIGON_EDIT_EDITOR_H

#include "core/edit/live.h"

typedef struct editor {
    trigon_context *context;
    trigon_mesh *mesh;
    bool staggers; /* moves are made a share at a time */
    index_vector departures, arrivals;
    VECTOR(trigon_placement) moves;
    VECTOR(double) heights; /* of the insertions */
} editor;

/* Does all of `steps` or, on any failure, none, and then labels the triangles. It may run them twice.
 * trigon_mesh_undo takes back the whole. The caller frees *delta. */
trigon_status editor_run(trigon_context *context, trigon_mesh *mesh, size_t move_count,
                         trigon_status (*steps)(editor *state, const void *data), const void *data,
                         trigon_delta *delta);

/* Comes first, and gives each insertion its height. */
trigon_status editor_find_heights(editor *state, const trigon_edit *edit);

/* The vertex of an id that has not been removed. Also keeps it in the log. */
trigon_status editor_find_vertex(const editor *state, uint32_t id, uint32_t *vertex);

/* These two only mark a vertex, and list it among the departures. */
trigon_status editor_remove(editor *state, uint32_t id);
trigon_status editor_move(editor *state, trigon_placement move);

/* Takes out the departures, and gives the moved ones their new positions. */
trigon_status editor_take_out(editor *state);

/* Gives a new vertex the next id, which is also its number, and lists it among the arrivals. */
trigon_status editor_insert(editor *state, trigon_point at, double height);

/* Puts in the arrivals, and lays the constraints that are lifted or new. */
trigon_status editor_put_in(editor *state);

/* After the edit's removals and moves are marked, does the rest of it. */
trigon_status editor_finish_vertices(editor *state, const trigon_edit *edit);

#endif
