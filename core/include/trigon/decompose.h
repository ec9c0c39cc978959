/* Cutting regions into convex pieces. */
#ifndef TRIGON_DECOMPOSE_H
#define TRIGON_DECOMPOSE_H

#include "trigon/geometry.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The most vertices of one connected part that TRIGON_DECOMPOSE_OPTIMAL takes. */
#define TRIGON_OPTIMAL_MAX_VERTICES 600

/* Every method but the last avoids slivers, and adds a piece where that is what it takes. A sliver is
 * narrower than 1/500 of its region's size, and than 1/8 of the mean width of the region's triangles. */
typedef enum trigon_decompose_method {
    /* Near the fewest pieces, with no new vertices, in about n log n time. */
    TRIGON_DECOMPOSE_MERGE,
    /* The fewest pieces that need no new vertices, but for those that avoid a sliver, in up to n^3 time. A
     * hole is TRIGON_UNSUPPORTED, and a part over the limit TRIGON_TOO_LARGE. With max_vertices it is sure to
     * be the fewest only if no three vertices lie on one line. */
    TRIGON_DECOMPOSE_OPTIMAL,
    /* Extends one edge at each reflex vertex until it hits something, or cuts between the two extensions to
     * avoid a sliver: at most one piece more than there are reflex vertices, for each connected part, in
     * about n log n time. The hits are rounded, so the pieces tile to within an ulp. */
    TRIGON_DECOMPOSE_EXTEND,
    /* The constrained Delaunay triangles. */
    TRIGON_DECOMPOSE_TRIANGLES,
} trigon_decompose_method;

/* All zeros are the defaults. */
typedef struct trigon_decompose_options {
    trigon_decompose_method method;
    uint32_t max_vertices; /* 0, or at least 3; pieces then have no straight angles either */
} trigon_decompose_options;

/* Piece i is points[starts[i]] up to points[starts[i + 1]]: exactly convex, counter-clockwise, unclosed and
 * of positive area. Pieces come in order of region. */
typedef struct trigon_pieces {
    size_t count;
    trigon_point *points;
    size_t *starts;
    uint32_t *regions;
    trigon_point *reflex_vertices;
    size_t reflex_count;
    bool convex; /* every region that has a polygon is one convex area */
    trigon_warnings warnings;
} trigon_pieces;

/* Tiles each region, apart from the others. Where a region's edges cross, the rounded crossings are vertices.
 * The caller frees *pieces, which is empty after a failure. Uses the context's executor. */
trigon_status trigon_decompose(trigon_context *context, const trigon_regions *regions,
                               trigon_decompose_options options, trigon_pieces *pieces);
void trigon_pieces_free(trigon_pieces *pieces);

/* All zeros are the defaults. */
typedef struct trigon_decompose_settings {
    trigon_decompose_options options;
    /* Cuts are chosen to avoid pieces narrower than this, and those that remain are set aside. */
    double min_width;
    /* Finds the piece across each edge. Every vertex is then kept, so under max_vertices a straight angle is
     * cut and not dropped. With TRIGON_DECOMPOSE_EXTEND it is TRIGON_BAD_ARGUMENT. */
    bool neighbors;
    /* Vertices are first welded to the vertices and edges within this distance of them, in any region. */
    double snap;
    bool near_misses; /* without `snap`, a vertex that barely misses an edge of its region gets a warning */
} trigon_decompose_settings;

/* The pieces and the slivers together tile the regions. */
typedef struct trigon_decomposition {
    trigon_pieces pieces;
    trigon_pieces slivers; /* those under min_width; only count, points, starts and regions are set */
    /* If asked for: for each of pieces.points, the piece of any region that has the edge leaving that point,
     * in reverse; or TRIGON_NONE. Where regions overlap, one of the same region comes first. */
    uint32_t *neighbors;
} trigon_decomposition;

/* trigon_decompose with more settings. The caller frees *result, which is empty after a failure. */
trigon_status trigon_decomposition_build(trigon_context *context, const trigon_regions *regions,
                                         const trigon_decompose_settings *settings,
                                         trigon_decomposition *result);
void trigon_decomposition_free(trigon_decomposition *result);

#ifdef __cplusplus
}
#endif
#endif
