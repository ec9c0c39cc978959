/* The vertices of a live mesh that lie unused under another, their host. */
#ifndef TRIGON_EDIT_DUPLICATES_H
#define TRIGON_EDIT_DUPLICATES_H

#include "core/edit/live.h"

/* Groups the duplicates of a new mesh. Fails unless each lies under a vertex in use of lower id. */
trigon_status duplicates_group(trigon_context *context, trigon_mesh *mesh);

/* The group that a vertex was created in, or NULL. */
static inline duplicate_group *duplicates_group_of(const trigon_mesh *mesh, uint32_t vertex) {
    return vertex < mesh->group_of.count && mesh->group_of.items[vertex] != TRIGON_NONE
               ? &mesh->groups.items[mesh->group_of.items[vertex]]
               : NULL;
}

static inline bool vertex_is_duplicate(const trigon_mesh *mesh, uint32_t vertex) {
    return (mesh->records.items[vertex].flags & VERTEX_IDLE) == TRIGON_VERTEX_DUPLICATE;
}

/* The vertex itself unless it is a duplicate. */
static inline uint32_t duplicates_host(const trigon_mesh *mesh, uint32_t vertex) {
    return vertex_is_duplicate(mesh, vertex) ? duplicates_group_of(mesh, vertex)->host : vertex;
}

/* The group that a vertex is the host of, or NULL. */
static inline duplicate_group *duplicates_under(const trigon_mesh *mesh, uint32_t vertex) {
    duplicate_group *group = duplicates_group_of(mesh, vertex);
    return group && group->host == vertex ? group : NULL;
}

/* Makes a vertex the host of its group, and logs that. */
trigon_status duplicates_set_host(trigon_context *context, trigon_mesh *mesh, uint32_t vertex);

/* When a host has moved without its duplicates or been removed, the first of them is put in instead. Appends
 * those to `arrivals`. */
trigon_status duplicates_wake(trigon_context *context, trigon_mesh *mesh, index_vector *arrivals);

#endif
