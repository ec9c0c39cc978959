/* A patch is a copy of some of a live mesh's triangles, in the form that refinement works on. */
#ifndef TRIGON_EDIT_PATCH_H
#define TRIGON_EDIT_PATCH_H

#include "core/edit/live.h"
#include "core/triangulate/heights.h"

/* Starts as zeros, but for the builder's bounds. */
typedef struct mesh_patch {
    /* A subsegment's source is TRIGON_NONE unless a constraint of the live mesh lies on it. */
    mesh_builder builder;
    height_field field;
    uint32_t *live_vertices;  /* for each of the builder's given vertices */
    mesh_segment_vector cuts; /* the half-edges, by their ends, beyond which the mesh goes on */
} mesh_patch;

/* Copies the labelled triangles in `seeds`, and those nearest to them until there are `size` in all. SIZE_MAX
 * takes every one, connected or not. Only the seeds are to be refined. With `keeps_surface`, creases are
 * constrained. */
trigon_status patch_copy(trigon_context *context, trigon_mesh *mesh, const index_vector *seeds, size_t size,
                         bool keeps_surface, mesh_patch *patch);

/* Whether refinement has stayed clear of the cuts, and so has done what it would have in the whole mesh. */
bool patch_was_wide_enough(const mesh_patch *patch);

void patch_free(mesh_patch *patch);

#endif
