/* How far a surface has moved. */
#ifndef TRIGON_TRIANGULATE_SURFACE_CHANGE_H
#define TRIGON_TRIANGULATE_SURFACE_CHANGE_H

#include "core/mesh/mesh.h"
#include "core/triangulate/height_warnings.h"

/* The labelled triangles of a mesh, with a height for each vertex. */
typedef struct surface_view {
    const triangle_mesh *mesh;
    const double *heights;
} surface_view;

/* Finds the greatest vertical distance between two surfaces, where both exist. Adds a warning if that is over
 * a millionth of the first one's range of heights. Each vertex of the first is one of the second. */
trigon_status surface_change_report(trigon_context *context, surface_view before, surface_view after,
                                    trigon_warnings *warnings, trigon_height_pairs *pairs);

#endif
