/* The straight way from one vertex of a live mesh toward another, and what is in it. */
#ifndef TRIGON_EDIT_WAY_H
#define TRIGON_EDIT_WAY_H

#include "core/edit/live.h"

typedef struct mesh_way {
    uint32_t reached; /* the next vertex that is exactly on it */
    uint32_t barrier; /* the first constrained half-edge that crosses before that, or TRIGON_NONE */
    uint32_t grazed;  /* the first vertex before that which it misses only by rounding, or TRIGON_NONE */
} mesh_way;

/* Drops the creases that cross the way before its next vertex. The mesh has triangles. */
trigon_status way_clear(trigon_context *context, trigon_mesh *mesh, uint32_t from, uint32_t to,
                        mesh_way *way);

/* Drops the creases that cross any constraint that is still to be laid in an edit. */
trigon_status way_clear_for_lifted(trigon_context *context, trigon_mesh *mesh);

#endif
