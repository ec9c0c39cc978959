/* Turns geometry that may be invalid into a constrained Delaunay triangulation whose triangles are labelled
 * with their regions. */
#ifndef TRIGON_ARRANGEMENT_ARRANGEMENT_H
#define TRIGON_ARRANGEMENT_ARRANGEMENT_H

#include "core/mesh/constrain.h"

/* Any member may be empty. The input's points are numbered: `points` first, then those of `regions`. */
typedef struct arrangement_input {
    trigon_regions regions;
    const trigon_point *points;
    size_t point_count;
    const uint32_t *segments; /* pairs of indices into `points` */
    size_t segment_count;
    uint32_t first_region; /* added to the regions' numbers in labels, warnings and errors */
    bool snap_at_once; /* removes crossings by snap rounding alone, which is otherwise the rare last resort */
    double weld;       /* the distance within which points are welded to points and edges, or 0 */
} arrangement_input;

/* Zeros are valid to build into or free. Building again reuses the memory, so many small polygons cost no
 * allocations. */
typedef struct arrangement {
    /* Every input point is a vertex and every input edge a chain of constrained edges. A triangle's label is
     * the lowest region that holds it, or TRIGON_NONE. */
    triangle_mesh mesh;
    /* The input's points, flushed, and then those that noding added; and the vertex that each became. Snap
     * rounding moves the rings' points, within the snap error. */
    point_vector points;
    index_vector vertex_of;
    /* The input's edges, between indices of `points`, without those of no length. The source is an index
     * into the input's segments, or segment_count plus the ring's number among all the input's rings. */
    mesh_segment_vector edges;
    /* The constrained edges, between vertices, once for each of `edges` that runs along them and in its
     * direction. The source is an index into `edges`; the subsegments are sorted by it, and then along the
     * edge. */
    mesh_segment_vector subsegments;
    /* No subsegment is further than this from its edge. It is 0 unless edges cross, and at most 2^-46 of the
     * largest coordinate, or 2^-116. Welding is not counted. */
    double snap_error;
    /* The first place found where two edges cross, and where two polygons of a region overlap, or NaN. They
     * are set even if the build then fails. */
    trigon_point crossing, overlap;
    index_vector blocked, scratch;
} arrangement;

/* Checks the coordinates and indices, and adds the repairs to `warnings`. More than TRIGON_MAX_CROSSINGS
 * crossings are TRIGON_TOO_LARGE. About n log n for n points and crossings. */
trigon_status arrangement_build(trigon_context *context, arrangement *result, const arrangement_input *input,
                                trigon_warnings *warnings);

/* The same for one polygon of `regions`, whose triangles get the label `region`. */
trigon_status arrangement_build_polygon(trigon_context *context, arrangement *result,
                                        const trigon_regions *regions, uint32_t region, uint32_t polygon,
                                        trigon_warnings *warnings);

/* The same for the union of one region's polygons. */
trigon_status arrangement_build_region(trigon_context *context, arrangement *result,
                                       const trigon_regions *regions, uint32_t region,
                                       trigon_warnings *warnings);

/* arrangement_build_region under a limit of work: a constant, worth some tens of milliseconds, plus a
 * multiple of the points. Past that or TRIGON_MAX_CROSSINGS, *finished is false, the warnings are incomplete,
 * and of the result only `crossing` and `overlap` may be read. The region is that of `polygons`, a view of
 * one, and is numbered `region`. */
trigon_status arrangement_attempt(trigon_context *context, arrangement *result,
                                  const trigon_regions *polygons, uint32_t region, trigon_warnings *warnings,
                                  bool *finished);

void arrangement_free(arrangement *result);

#endif
