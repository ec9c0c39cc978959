/* A trigon_mesh beside a plain model of it. Each call returns NULL or what is wrong, in text that lasts until
 * the next call, and none needs Criterion. Signs are found in rational arithmetic, so keep meshes small. */
#ifndef TRIGON_TESTS_EDITING_H
#define TRIGON_TESTS_EDITING_H

#include "tests/core/support/shapes.h"
#include "trigon/mesh.h"

/* All that can be read from a mesh. */
typedef struct editing_state {
    trigon_mesh_contents contents;
    trigon_triangulation shape;
} editing_state;

typedef struct editing {
    trigon_mesh *mesh;
    trigon_context *context; /* borrowed, for all calls but the edits */
    editing_state now, before;
    bool can_undo;
    trigon_status status; /* of the latest edit, or of the plan */
} editing;

/* Plans and creates a mesh, and checks it. If the input is refused, there is no mesh and no fault. Always
 * call editing_close. */
const char *editing_open(editing *self, trigon_context *context, const trigon_mesh_input *input,
                         const trigon_mesh_options *options);
void editing_close(editing *self);

/* Makes any edit, sound or not, under a context that may run out. A refusal must have a reason and change
 * nothing. Otherwise the mesh must validate, have the contents that the edit asks for, equal both a fresh
 * triangulation and a fresh mesh of them, and be the previous mesh plus the delta. */
const char *editing_apply(editing *self, trigon_context *context, const trigon_edit *edit);
/* Calls trigon_mesh_undo, whether or not there is anything to take back. */
const char *editing_undo(editing *self);
/* Compares trigon_mesh_sample with a look at every triangle. */
const char *editing_sample(const editing *self, const trigon_point *points, size_t count);

/* That the mesh has the triangles and tags of trigon_triangulate, given its vertices and these regions. Its
 * constraints must all come from the rings. */
const char *editing_compare_regions(const editing *self, const trigon_regions *regions);

enum {
    EDITING_MOST_CHANGES = 6
};

typedef struct editing_style {
    terrain ground;
    bool on_line;      /* nearly every new place has x == y */
    uint32_t removals; /* out of 8 changes */
} editing_style;

/* Holds the arrays of a random edit. */
typedef struct editing_arrays {
    uint32_t remove[EDITING_MOST_CHANGES];
    trigon_placement move[2 * EDITING_MOST_CHANGES], insert[EDITING_MOST_CHANGES];
} editing_arrays;

/* A place that is often a vertex, or on a constraint or an edge, or outside the hull. */
trigon_point editing_random_place(const editing *self, random_source *source, editing_style style);
/* Mostly one change, sometimes several, and now and then an unsound one. */
trigon_edit editing_random_edit(const editing *self, random_source *source, editing_style style,
                                editing_arrays *arrays);
/* Writes the mesh and an edit, which may be NULL, to stderr. */
void editing_print(const editing *self, const trigon_edit *edit);

#endif
