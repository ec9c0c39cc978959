/* A mesh that is revised, beside a replica that is given only the outcomes. Each call returns NULL or what is
 * wrong, and none needs Criterion. */
#ifndef TRIGON_TESTS_REVISING_H
#define TRIGON_TESTS_REVISING_H

#include "core/edit/revision.h"

typedef struct revising {
    trigon_context *context; /* borrowed */
    trigon_mesh *mesh, *replica;
    revision_bounds bounds;
    trigon_status status; /* of the latest revision, or of the plan */
    size_t added;         /* vertices, by the latest revision beyond its insertions */
    size_t taken;         /* revisions; every other one is undone and replayed, as with a store */
} revising;

/* If the input is refused, there is no mesh and no fault. Always call revising_close. */
const char *revising_open(revising *self, trigon_context *context, const trigon_mesh_input *input,
                          revision_bounds bounds);
void revising_close(revising *self);

/* Makes any revision, sound or not. A refusal, and an undo, must leave the mesh as it was. Otherwise it must
 * validate, and equal both the replica and a fresh mesh of its contents. */
const char *revising_apply(revising *self, const mesh_revision *revision);

#endif
