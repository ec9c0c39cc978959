/* What follows from a finished triangulation: neighbours, its poorest triangles, and Voronoi cells. */
#ifndef TRIGON_DUAL_H
#define TRIGON_DUAL_H

#include "trigon/intersect.h"
#include "trigon/triangulate.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The largest magnitude of a coordinate in a Voronoi diagram. */
#define TRIGON_MAX_VORONOI_MAGNITUDE 0x1p110

/* Three for each triangle: the triangle across the edge that leaves each corner, or TRIGON_NONE. Linear time,
 * but for sorting each vertex's edges. The caller frees *neighbors with trigon_memory_free. */
trigon_status trigon_triangulation_neighbors(trigon_context *context, const trigon_triangulation *mesh,
                                             uint32_t **neighbors);

typedef struct trigon_poor_triangle {
    uint32_t triangle;
    double min_angle, max_angle; /* degrees */
    trigon_point centroid;
} trigon_poor_triangle;

/* The `count` triangles whose smallest angles are the least, poorest first; of equal ones, the first. `count`
 * is at most the mesh's. The caller frees *worst with trigon_memory_free. */
trigon_status trigon_triangulation_worst(trigon_context *context, const trigon_triangulation *mesh,
                                         size_t count, trigon_poor_triangle **worst);

/* The Voronoi cells of the vertices that triangles use or, if there are no triangles, of all but duplicates
 * and removed ones. Segments play no part. Cells are cut to `box`, or with NULL to the triangles' area, and
 * given as by trigon_intersect with `clip`: an item's feature is the vertex, and a cell that is cut away is
 * not listed. About n log n time. The caller frees *cells, which is empty after a failure. */
trigon_status trigon_triangulation_voronoi(trigon_context *context, const trigon_triangulation *mesh,
                                           const trigon_box *box, trigon_overlaps *cells);

#ifdef __cplusplus
}
#endif
#endif
