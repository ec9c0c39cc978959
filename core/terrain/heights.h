/* The heights of a live mesh. */
#ifndef TRIGON_TERRAIN_HEIGHTS_H
#define TRIGON_TERRAIN_HEIGHTS_H

#include "core/edit/live.h"
#include "trigon/terrain.h"

static inline double terrain_height(const trigon_mesh *mesh, uint32_t vertex) {
    return mesh->records.items[vertex].height;
}

static inline trigon_status terrain_require_heights(trigon_context *context, const trigon_mesh *mesh) {
    return mesh->summary.has_heights ? TRIGON_OK
                                     : CONTEXT_FAIL(context, TRIGON_UNSUPPORTED, "the mesh has no heights");
}

#endif
