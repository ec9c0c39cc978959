/* Delaunay and constrained Delaunay triangulation, and quality meshing. */
#ifndef TRIGON_TRIANGULATE_H
#define TRIGON_TRIANGULATE_H

#include "trigon/geometry.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The most vertices that arcs and refinement may add. */
#define TRIGON_MAX_ADDED_VERTICES 10000000
#define TRIGON_MAX_MIN_ANGLE 34
#define TRIGON_MAX_SIZE_SOURCES 1000
#define TRIGON_MAX_SMOOTHING 100
/* Of 10 degrees each. */
#define TRIGON_ANGLE_BINS 18

/* The Delaunay triangles of points, as three indices each, counter-clockwise. Of equal points the first is
 * used. Points on one circle are settled by their coordinates, so the set of triangles does not depend on the
 * points' order. There are none if the points all lie on one line.
 * About n log n time, and under 100 bytes a point. The caller frees *triangles with trigon_memory_free. Uses
 * the context's executor. */
trigon_status trigon_delaunay(trigon_context *context, const trigon_point *points, size_t count,
                              uint32_t **triangles, size_t *triangle_count);

/* Borrowed. Any member may be empty. */
typedef struct trigon_mesh_input {
    const trigon_point *points;
    const double *heights; /* NULL, or one for each point: NaN where it has none */
    size_t point_count;
    const uint32_t *segments; /* pairs of indices of points; they may cross, overlap or have no length */
    size_t segment_count;
    /* If there are any, only their area is meshed; otherwise the convex hull is. */
    trigon_regions regions;
    /* Each NULL, or indexed as regions.points is. A bulge makes the edge that leaves its point an arc, as in
     * a DXF polyline: it is the tangent of a quarter of the arc's angle, and positive counter-clockwise. */
    const double *ring_heights, *bulges;
} trigon_mesh_input;

/* Asks for edges of at most size + growth x the distance from `at`. */
typedef struct trigon_size_source {
    trigon_point at;
    double size, growth;
} trigon_size_source;

/* All zeros are the defaults: no vertex is added but at crossings and along arcs. */
typedef struct trigon_mesh_options {
    double min_angle; /* degrees */
    double max_area;
    /* No triangle's longest edge exceeds the least, at its centroid, of `size` and the sources' sizes. */
    double size;
    const trigon_size_source *sources;
    size_t source_count;
    double boundary_size; /* the longest edge along a segment, a ring or the hull */
    double arc_tolerance; /* how far an edge may be from its arc; 0 is a thousandth of each arc's radius */
    unsigned smoothing;   /* rounds */
    size_t max_vertices;  /* refinement stops once there are this many in all */
} trigon_mesh_options;

/* Further steps, which are taken in this order. All zeros take none. */
typedef struct trigon_mesh_shaping {
    /* Moves each point onto the first within this distance that stays, and leads each edge through the points
     * that are that near it. With 0, near misses get a warning. */
    double snap;
    /* Peels triangles with a longer edge from the outside in. Segments stop the peeling. If no triangle would
     * be left, that is TRIGON_UNSUPPORTED. */
    double max_edge;
    /* Leaves points unused, while every height in the meshed area stays within this of the surface. Segments
     * and the boundary stay. An input with no heights is TRIGON_UNSUPPORTED. */
    double max_error;
    /* Splits segments and rings until no triangle's circumcircle holds a vertex of any other. */
    bool conforming;
} trigon_mesh_shaping;

/* Angles are in degrees. With no triangles, the measures are NaN. */
typedef struct trigon_quality {
    /* Every bound asked for is met. Two kinds of angle may still be under min_angle: an input corner that is
     * itself sharper and, if there are triangles outside either side of such a corner, an angle opposite an
     * edge that joins its two sides. */
    bool complete;
    double min_angle, max_angle;
    double max_aspect_ratio; /* the circumradius over twice the inradius: 1 if equilateral */
    double max_skewness;     /* the larger of (largest angle - 60) / 120 and (60 - smallest angle) / 60 */
    size_t angle_histogram[TRIGON_ANGLE_BINS];
    size_t exempt; /* corners between constrained edges that are sharper than min_angle */
} trigon_quality;

typedef struct trigon_triangulation {
    /* The input's points in their own places, used or not; then the rings' other points, each once; then
     * those that were added. Where many edges cross within a few ulps of each other, they are rounded to a
     * grid: rings' points then move, and segments may end beside their points, by under 2^-46 of the largest
     * coordinate. */
    trigon_point *vertices;
    double *heights; /* NULL if the input has no height; otherwise every vertex has one */
    size_t vertex_count;
    uint32_t *triangles;     /* three vertices each, counter-clockwise */
    uint32_t *triangle_tags; /* the lowest region that holds each; NULL if there are no regions */
    size_t triangle_count;
    /* The edges of triangles that lie on input segments or rings, each once: two vertices each, in the
     * input's order and direction. A tag is the segment's index, or segment_count plus the ring's number
     * among all rings; the lowest, where several share the edge. A side is the index in that ring of the
     * point that the input's edge leaves, and 0 for a segment. */
    uint32_t *segments, *segment_tags, *segment_sides;
    size_t segment_count;
    uint32_t *duplicates; /* pairs: a point that is left unused, and the first that equals it */
    size_t duplicate_count;
    trigon_quality quality;
    trigon_warnings warnings;
} trigon_triangulation;

/* Meshes the input. Heights that are not given are interpolated. Always ends; quality.complete and a warning
 * say if refinement stopped short. An option out of range or a bad index is TRIGON_BAD_ARGUMENT. More than
 * TRIGON_MAX_SIZE_SOURCES sources are TRIGON_TOO_LARGE. Sizes that
 * imply more than TRIGON_MAX_ADDED_VERTICES, unless max_vertices is lower, are TRIGON_TOO_LARGE at once, with
 * the estimate in the detail. The caller frees *result, which is empty after a failure. */
trigon_status trigon_triangulate(trigon_context *context, const trigon_mesh_input *input,
                                 const trigon_mesh_options *options, trigon_triangulation *result);
void trigon_triangulation_free(trigon_triangulation *result);

#ifdef __cplusplus
}
#endif
#endif
