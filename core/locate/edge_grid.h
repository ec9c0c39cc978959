/* The grid whose leaves are runs of edges. It answers every point exactly. */
#ifndef TRIGON_LOCATE_EDGE_GRID_H
#define TRIGON_LOCATE_EDGE_GRID_H

#include "core/locate/grid.h"

typedef struct edge_grid_source {
    const trigon_regions *regions; /* in closed form */
    const uint32_t *polygon_regions;
    trigon_box box;
    size_t byte_limit; /* for the grid; raised to a few bytes a vertex */
    bool undivided;    /* makes the grid one list of all the polygons */
    side_tasks aside;
} edge_grid_source;

/* Appends the grid to a block, as grid_build does. */
trigon_status edge_grid_build(trigon_context *context, const edge_grid_source *source, void **block,
                              size_t *size, grid_layout *layout);

#endif
