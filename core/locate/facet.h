/* The triangles that the triangle grid is built from. They are not kept once it is. */
#ifndef TRIGON_LOCATE_FACET_H
#define TRIGON_LOCATE_FACET_H

#include "core/arrangement/arrangement.h"
#include "core/locate/frame.h"
#include "core/locate/outline.h"

/* A triangle inside a polygon, or a guard: a triangle of no area along a stretch of ring that has no inside
 * beside it. Every point of a polygon's rings is therefore on a ring side of one of its facets, within
 * slack. */
typedef struct facet {
    trigon_point corners[3]; /* in whole quanta; never clockwise */
    uint32_t polygon;
    uint32_t ring_sides; /* bit i: the side from corner i to the next lies along a ring */
} facet;

/* In place of ring_sides, for a facet that covers a polygon with too many self-intersections to triangulate.
 * Any point in it is in doubt. */
#define FACET_UNKNOWN 8U

/* The facets of consecutive polygons, in order of polygon. */
typedef struct facet_batch {
    uint32_t first_polygon, end_polygon;
    VECTOR(facet) facets;
    double snap_error; /* the most of any polygon */
} facet_batch;

typedef struct facet_source {
    const trigon_regions *regions; /* in closed form */
    const outline_set *outlines;
    const grid_frame *frame;
} facet_source;

/* Triangulates each of the batch's polygons alone. The caller frees the facets, even after a failure. */
trigon_status facet_batch_fill(trigon_context *context, const facet_source *source, facet_batch *batch);

#endif
