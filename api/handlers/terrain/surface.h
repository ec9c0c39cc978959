/* What the routes of a terrain have in common. */
#ifndef TRIGON_API_TERRAIN_SURFACE_H
#define TRIGON_API_TERRAIN_SURFACE_H

#include "api/formats/json/scanner.h"
#include "api/handlers/meshes/handlers.h"
#include "trigon/terrain.h"

/* The reader of an option that is a geometry_set. */
trigon_status surface_read_geometry(json_scanner *scanner, void *set);

/* Counts a pass over the mesh as work. Call it with no lock held, since a long job can take its compute
 * thread only then. */
trigon_status surface_count_pass(api_call *call, stored_mesh *stored);

/* Takes the mesh's lock as stored_mesh_lock_to_read does, refuses a mesh that has no heights, and copies the
 * version. */
trigon_status surface_lock(api_call *call, stored_mesh *stored, pthread_rwlock_t **lock,
                           char version[VERSION_BYTES + 1]);

/* Adds the request's warnings to the list, writes them if there are any, and ends the JSON reply. */
trigon_status surface_finish(api_call *call, warning_list *warnings, const char *media_type,
                             text_buffer *reply);

#endif
