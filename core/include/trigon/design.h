/* Meshes for analysis: regions that cut into each other and have sizes of their own, and sizes from data. */
#ifndef TRIGON_DESIGN_H
#define TRIGON_DESIGN_H

#include "trigon/mesh.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The most that a size field from data grows in a unit of distance. Steeper data is lowered. */
#define TRIGON_MAX_FIELD_SLOPE 0.5

/* The segments with a tag and a side, from one vertex on to another, also lie on a side of a later ring. */
typedef struct trigon_shared_side {
    uint32_t tag, side, from, to;
    uint32_t other_tag, other_side;
} trigon_shared_side;

typedef struct trigon_shared_sides {
    trigon_shared_side *items;
    size_t count;
} trigon_shared_sides;

void trigon_shared_sides_free(trigon_shared_sides *shared);

/* Borrowed, by a trigon_mesh_shaping. All zeros add nothing to the options. */
typedef struct trigon_mesh_design {
    /* Where regions overlap the last is meshed, and the edges and vertices of the rings under it are left
     * out. */
    bool later_regions_cut;
    /* NULL, or one for each region: its own in place of the options' `size`, or 0 to keep that. */
    const double *region_sizes;
    /* Sizes at points. They are interpolated over the points' Delaunay triangles, and outside those are that
     * of the nearest place on them. They bound edges as the options' sources do. */
    const trigon_point *field_points;
    const double *field_sizes;
    size_t field_count;
    /* The most that the caller can take, or 0. Sizes that imply more are TRIGON_TOO_LARGE at once, unless
     * max_vertices is lower. */
    size_t vertex_capacity;
    /* NULL, or an empty list to fill. The caller frees it, even after a failure. */
    trigon_shared_sides *shared;
} trigon_mesh_design;

#ifdef __cplusplus
}
#endif
#endif
