/* Taking a block of points through the grid. Each pass does one step for every point that still needs it,
 * without a branch on the data, so the cache misses of different points overlap. */
#ifndef TRIGON_LOCATE_BLOCK_H
#define TRIGON_LOCATE_BLOCK_H

#include "core/locate/grid.h"
#include "core/locate/kernel.h"

enum {
    BLOCK_POINTS = 512
};

/* Places within a block, ascending. */
typedef struct point_list {
    uint16_t items[BLOCK_POINTS];
    size_t count;
} point_list;

typedef struct point_block {
    fixed_point places[BLOCK_POINTS];
    uint32_t entries[BLOCK_POINTS]; /* of each point's own cell, so never a node */
    point_list probed;              /* those in prepared leaves, each with a probe and a verdict */
    point_list involved;            /* those in other leaves, or under covers of several regions */
    leaf_probe probes[BLOCK_POINTS];
    /* From runs these are exact: a row that is `maybe` but not `sure` has the point on its boundary. */
    leaf_verdict verdicts[BLOCK_POINTS];
} point_block;

/* Fills the block for the `count` points from points[start]. Fails if one of them is out of range.
 * `vertices` are those that the grid's runs refer to, or NULL for a grid of triangles. */
trigon_status block_locate(trigon_context *context, const layer_grid *grid, const trigon_point *vertices,
                           const locate_kernel *kernel, const trigon_point *points, size_t start,
                           size_t count, point_block *block);

#endif
