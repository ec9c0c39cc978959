/* The triangles of a mesh that another triangle lies over, found exactly. The mesh is only read. */
#ifndef TRIGON_TERRAIN_COVER_H
#define TRIGON_TERRAIN_COVER_H

#include "core/mesh/walk.h"

/* A triangle that was met in a search. One of an earlier search stands for an empty cell. */
typedef struct cover_cell {
    uint32_t search, slot;
} cover_cell;

/* For one thread. Starts as zeros, but for the first two. The mesh has triangles. */
typedef struct cover_search {
    const triangle_mesh *mesh;
    uint32_t near;           /* any half-edge in use; a search starts there, and leaves it near itself */
    index_vector found;      /* a half-edge of each triangle */
    VECTOR(cover_cell) seen; /* a hash set of those triangles */
    uint32_t searches;
} cover_search;

/* Sets `found` to the triangles, in a region or not, that share some area with the one given, which must not
 * be clockwise. If it lies across the hull, the ghosts of the edges that it crosses are among them. For a
 * sliver as thin as rounding, the triangles that touch it are listed too. The time is that of the walk from
 * the last search, and of the triangles found. */
trigon_status cover_find(trigon_context *context, cover_search *search, const trigon_point corners[3]);
void cover_free(cover_search *search);

/* Where a segment first meets the hull, as the ghost's half-edge there; or TRIGON_NONE. `start` is the place
 * of `from`, which is PLACE_BEYOND. Its steps are added to. */
uint32_t cover_find_entry(const triangle_mesh *mesh, trigon_point from, trigon_point to, mesh_place *start);

#endif
