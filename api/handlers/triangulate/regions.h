/* The `regions` of a request for a mesh: materials, each with a shape, and perhaps a name, a size and named
 * boundaries. */
#ifndef TRIGON_API_TRIANGULATE_REGIONS_H
#define TRIGON_API_TRIANGULATE_REGIONS_H

#include "api/base/text_set.h"
#include "api/catalog/meshes/legend.h"
#include "api/handlers/triangulate/input.h"
#include "trigon/design.h"

/* What a name stands for. Solvers ignore letter case, and some keep all sets under one kind of name. */
typedef struct name_use {
    bool is_boundary;
    uint32_t index; /* of the boundary, or of the first region that has the name */
    const char *at;
} name_use;

/* Starts as zeros. Until region_list_finish, the tags of the legend's sides count rings alone. */
typedef struct region_list {
    mesh_legend legend;
    VECTOR(double) sizes;
    text_set names; /* in capitals */
    VECTOR(name_use) uses;
} region_list;

void region_list_free(region_list *list);

/* Reads the shapes into `parts`, which has none yet, and the rest into the list. */
trigon_status region_list_read(json_scanner scanner, mesh_parts *parts, region_list *list);

/* Completes the legend, once the input has been meshed: with its arcs, even if it had no `regions`, and with
 * the named sides that the mesh lists under another ring. Refuses a boundary that has no edge in the mesh. */
trigon_status region_list_finish(trigon_context *context, const trigon_mesh_input *input,
                                 const trigon_triangulation *mesh, const trigon_shared_sides *shared,
                                 region_list *list);

#endif
