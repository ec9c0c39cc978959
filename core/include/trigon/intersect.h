/* How much of each feature lies in each region. */
#ifndef TRIGON_INTERSECT_H
#define TRIGON_INTERSECT_H

#include "trigon/locate.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A borrowed view. Feature f has the polygons of region f, and paths feature_paths[f] up to
 * feature_paths[f + 1]. Path k is path_points[path_starts[k]] up to path_points[path_starts[k + 1]].
 * With no paths, all three may be NULL. With no polygons, all of `regions` but its count may be. */
typedef struct trigon_features {
    trigon_regions regions;
    const trigon_point *path_points;
    const uint32_t *path_starts;
    const uint32_t *feature_paths;
} trigon_features;

/* All zeros are the defaults. */
typedef struct trigon_intersect_options {
    bool exclude_boundary; /* a path along a region's boundary is not in it */
    /* Coordinates are longitude and latitude in degrees, and measures are metres and square metres on the
     * WGS 84 ellipsoid. Edges are still straight in the coordinates. */
    bool metres;
    bool clip;            /* also give each overlap's geometry */
    size_t overlap_limit; /* more are TRIGON_TOO_LARGE; 0: no limit */
} trigon_intersect_options;

typedef struct trigon_overlap {
    uint32_t feature, region;
    double area, length; /* NaN if the whole feature has none */
    double share;        /* of the feature's area or, if it has none, of its length */
} trigon_overlap;

typedef struct trigon_overlaps {
    size_t count;
    trigon_overlap *items; /* in order of feature, and then of region */
    /* With `clip`, feature i of these is the geometry of items[i]. Its polygons are valid as Simple Features,
     * with closed rings and counter-clockwise shells. A sliver thinner than rounding may leave nothing. */
    trigon_features clipped;
    trigon_warnings warnings; /* a warning's region is a feature */
} trigon_overlaps;

/* Lists the pairs that share some area or some length of path. That is decided exactly, for invalid polygons
 * too. The measures are of the overlap with its corners rounded to doubles. A stretch that paths cover twice
 * counts twice. With `metres`, a feature that cannot be in degrees is TRIGON_UNSUPPORTED. One whose edges
 * cross more than TRIGON_MAX_CROSSINGS times is TRIGON_TOO_LARGE. An error's region is the feature.
 *
 * Runs on the calling thread. A feature whose box meets no edge of the index costs about as much as reading
 * it. Any other costs about log n for each of its edges, each crossing, and each edge of the index that lies
 * in it. The caller frees *overlaps, which is empty after a failure. */
trigon_status trigon_intersect(trigon_context *context, const trigon_index *index,
                               const trigon_features *features, trigon_intersect_options options,
                               trigon_overlaps *overlaps);
void trigon_overlaps_free(trigon_overlaps *overlaps);

#ifdef __cplusplus
}
#endif
#endif
