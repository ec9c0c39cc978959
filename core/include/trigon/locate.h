/* Which region holds each point, decided exactly for the doubles given. */
#ifndef TRIGON_LOCATE_H
#define TRIGON_LOCATE_H

#include "trigon/geometry.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Regions prepared for queries. Immutable, so any number of threads may share one. */
typedef struct trigon_index trigon_index;

typedef struct trigon_index_summary {
    size_t regions;
    size_t vertices;  /* as given, closing points included */
    size_t triangles; /* that a triangulation of each polygon has */
    size_t bytes;     /* all that the index holds */
    trigon_box box;
    trigon_warnings warnings;
} trigon_index_summary;

/* Copies and prepares the regions, in about n log n time for n vertices however often their edges cross, and
 * in at most about 60 bytes a vertex. The caller owns the one reference to *index. Uses the context's
 * executor. A polygon with too many self-intersections to examine within a limit of work gets one warning for
 * all its faults. */
trigon_status trigon_index_create(trigon_context *context, const trigon_regions *regions,
                                  trigon_index **index);
/* Makes an index that gives the same answers, and locates points faster, from prepared triangles. They take
 * about ten times as long to make as the index did, and 100 to 500 bytes a vertex. The new index shares the
 * first and holds a reference to it. The caller owns one reference to *prepared. Uses the context's
 * executor. */
trigon_status trigon_index_with_triangles(trigon_context *context, trigon_index *index,
                                          trigon_index **prepared);
/* Reference counting, thread-safe. Releasing NULL is fine. */
trigon_index *trigon_index_retain(trigon_index *index);
void trigon_index_release(trigon_index *index);
/* Valid while the index is. */
const trigon_index_summary *trigon_index_describe(const trigon_index *index);

#define TRIGON_SIMD_PATHS(X)                                                                                 \
    X(TRIGON_SIMD_AUTO, "auto")                                                                              \
    X(TRIGON_SIMD_SCALAR, "scalar")                                                                          \
    X(TRIGON_SIMD_NEON, "neon")                                                                              \
    X(TRIGON_SIMD_AVX2, "avx2")                                                                              \
    X(TRIGON_SIMD_AVX512, "avx512")

/* The instructions that the kernel uses. Every path gives the same answers. */
typedef enum trigon_simd {
#define TRIGON_SIMD_NAME(name, text) name,
    TRIGON_SIMD_PATHS(TRIGON_SIMD_NAME)
#undef TRIGON_SIMD_NAME
} trigon_simd;

/* Whether this processor can run the path, the path that TRIGON_SIMD_AUTO stands for, and a path's name. */
bool trigon_simd_available(trigon_simd path);
trigon_simd trigon_simd_best(void);
const char *trigon_simd_name(trigon_simd path);

/* All zeros are the defaults. */
typedef struct trigon_locate_options {
    bool exclude_boundary; /* a point on a region's boundary does not match it */
    trigon_simd simd;
} trigon_locate_options;

/* Sets regions[i] to the lowest region that holds points[i], or to -1, and on_boundary[i] to whether the
 * point is on that region's boundary; on_boundary may be NULL. A point with a NaN matches nothing; one past
 * TRIGON_MAX_MAGNITUDE is TRIGON_BAD_COORDINATE, with its index as the error's vertex.
 *
 * A point away from boundaries costs a few loads. More than 32,768 points are shared out on the context's
 * executor, if it has one; otherwise the call allocates nothing. */
trigon_status trigon_locate_first(trigon_context *context, const trigon_index *index,
                                  trigon_locate_options options, const trigon_point *points, size_t count,
                                  int32_t *regions, bool *on_boundary);

/* Point i matches regions[starts[i]] up to regions[starts[i + 1]], in ascending order. */
typedef struct trigon_matches {
    size_t *starts;
    uint32_t *regions;
} trigon_matches;

/* As trigon_locate_first, but lists every region that holds each point; on_boundary[i] is true if the point
 * is on the boundary of any of them. More than match_limit matches in all are TRIGON_TOO_LARGE.
 * Runs on the calling thread. The caller frees *matches, which is empty after a failure. */
trigon_status trigon_locate_all(trigon_context *context, const trigon_index *index,
                                trigon_locate_options options, const trigon_point *points, size_t count,
                                size_t match_limit, trigon_matches *matches, bool *on_boundary);
void trigon_matches_free(trigon_matches *matches);

typedef struct trigon_nearest_options {
    double limit; /* no region further than this is found; may be infinite */
    /* Coordinates are longitude and latitude in degrees, and distances are metres on the WGS 84 ellipsoid.
     * Edges are still straight in the coordinates. */
    bool metres;
    /* NULL, or one for each region. The lowest wins a tie, and a region with a negative one is
     * passed over. */
    const int32_t *ranks;
} trigon_nearest_options;

/* Sets regions[i] to the region with the ring nearest to points[i], the lowest of those that tie, and
 * distances[i] to how far that is; or to -1 and NaN. Whether the point is inside makes no difference. A
 * point with a NaN finds nothing.
 *
 * In the plane, a distance is the true one rounded up to a double, and to TRIGON_MIN_MAGNITUDE unless it is
 * 0, so the limit is decided exactly. Metres are rounded to the millimetre; a point beyond a pole finds
 * nothing, and regions that cannot be in degrees are TRIGON_UNSUPPORTED. Regions tie if the rounded distances
 * do.
 *
 * Runs on the calling thread, in about log n time a point, plus a step for each edge that is nearly as near
 * as the nearest. */
trigon_status trigon_locate_nearest(trigon_context *context, const trigon_index *index,
                                    trigon_nearest_options options, const trigon_point *points, size_t count,
                                    int32_t *regions, double *distances);

typedef struct trigon_segment {
    trigon_point from, to;
} trigon_segment;

typedef enum trigon_edge_contact {
    TRIGON_EDGE_CROSSES, /* at one point, which is an end of neither */
    TRIGON_EDGE_TOUCHES, /* at one point, which is an end of one or both */
    TRIGON_EDGE_OVERLAPS /* along some length */
} trigon_edge_contact;

/* An edge that a segment meets. */
typedef struct trigon_edge_hit {
    uint32_t region;
    uint32_t polygon; /* within the region */
    uint32_t ring;    /* within the polygon */
    uint32_t vertex;  /* within the ring; the edge goes from it to the next */
    trigon_edge_contact contact;
    trigon_segment edge;
    trigon_point at; /* the segment's first point on the edge: exact, or for a crossing within 0.51 ulp */
} trigon_edge_hit;

/* Segment i meets hits[starts[i]] up to hits[starts[i + 1]]. */
typedef struct trigon_edge_hits {
    size_t *starts;
    trigon_edge_hit *hits;
} trigon_edge_hits;

/* Lists the edges of rings that each closed segment meets, in order along it, and those first met at one
 * point in the order given. Which edges are met, how, and their order are all exact. Edges of no length are
 * left out. A segment of no length meets the edges through its point, and one with a NaN meets nothing. An
 * end past TRIGON_MAX_MAGNITUDE is TRIGON_BAD_COORDINATE, with the segment's index as the error's vertex.
 * More than hit_limit hits in all are TRIGON_TOO_LARGE.
 *
 * Runs on the calling thread, in time for the cells of the index's grid that a segment passes and the edges
 * in them. The caller frees *hits, which is empty after a failure. */
trigon_status trigon_locate_edges(trigon_context *context, const trigon_index *index,
                                  const trigon_segment *segments, size_t count, size_t hit_limit,
                                  trigon_edge_hits *hits);
void trigon_edge_hits_free(trigon_edge_hits *hits);

#ifdef __cplusplus
}
#endif
#endif
