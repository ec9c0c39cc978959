/* The shapes that calls take, and the repairs that they report. */
#ifndef TRIGON_GEOMETRY_H
#define TRIGON_GEOMETRY_H

#include "trigon/context.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Smaller magnitudes read as 0 and larger ones are refused, so no predicate underflows or overflows. */
#define TRIGON_MIN_MAGNITUDE 0x1p-120
#define TRIGON_MAX_MAGNITUDE 0x1p120

/* The most places at which the edges of one polygon, or of one mesh, may cross. */
#define TRIGON_MAX_CROSSINGS 2000000

/* A vertex that is off an edge by less than this share of its length was probably meant to be on it. */
#define TRIGON_NEAR_MISS_SHARE 1e-5

typedef struct trigon_point {
    double x, y;
} trigon_point;

/* Closed. An empty box has min > max. */
typedef struct trigon_box {
    trigon_point min, max;
} trigon_box;

/* A borrowed view of regions, as three levels of offsets:
 *   region r holds polygons region_starts[r] up to region_starts[r + 1],
 *   polygon p holds rings polygon_starts[p] up to polygon_starts[p + 1],
 *   ring k holds points ring_starts[k] up to ring_starts[k + 1].
 * Offsets need not begin at 0, so advancing region_starts gives a view of some of the regions.
 *
 * A polygon is the even-odd area of its rings, and a region is the union of its polygons. Rings may wind
 * either way, be closed or not, repeat points and cross anything. Any level may be empty. */
typedef struct trigon_regions {
    const trigon_point *points;
    const uint32_t *ring_starts;
    const uint32_t *polygon_starts;
    const uint32_t *region_starts;
    size_t region_count;
} trigon_regions;

#define TRIGON_WARNINGS(X)                                                                                   \
    X(TRIGON_SELF_INTERSECTION, "self_intersection", "edges cross or meet here; the area is read even-odd")  \
    X(TRIGON_OVERLAPPING_EDGES, "overlapping_edges", "edges run along each other here, as in a spike")       \
    X(TRIGON_SHORT_RING, "short_ring", "a ring has fewer than three points and encloses nothing")            \
    X(TRIGON_HOLE_OUTSIDE_SHELL, "hole_outside_shell", "a hole lies outside its shell, where it adds area")  \
    X(TRIGON_OVERLAPPING_HOLES, "overlapping_holes", "holes overlap here; the area is read even-odd")        \
    X(TRIGON_OVERLAPPING_PARTS, "overlapping_parts", "polygons overlap here; their union is used")           \
    X(TRIGON_NO_AREA, "no_area", "a polygon has no area")                                                    \
    X(TRIGON_COLLINEAR, "collinear", "the points lie on one line, so there are no triangles")                \
    X(TRIGON_VERTEX_LIMIT, "vertex_limit", "refinement stopped at the limit on vertices")                    \
    X(TRIGON_UNREFINABLE, "unrefinable",                                                                     \
      "refinement gave up here, where the input's features are too close")                                   \
    X(TRIGON_NEAR_MISS, "near_miss", "a vertex misses an edge by a hair here; `snap` welds them")            \
    X(TRIGON_HIDDEN_REGION, "hidden_region", "other regions cover all of this one, so it has no triangle")   \
    X(TRIGON_HEIGHT_CONFLICT, "height_conflict", "two heights are given for this place, and one is kept")    \
    X(TRIGON_SURFACE_CHANGED, "surface_changed",                                                             \
      "the surface moved, and furthest here; `keep_surface` holds it")                                       \
    X(TRIGON_OFF_ARC, "off_arc",                                                                             \
      "a vertex added here is off its arc; a smaller `arc_tolerance` brings it nearer")

typedef enum trigon_warning_kind {
#define TRIGON_WARNING_NAME(name, code, detail) name,
    TRIGON_WARNINGS(TRIGON_WARNING_NAME)
#undef TRIGON_WARNING_NAME
} trigon_warning_kind;

typedef struct trigon_warning {
    trigon_warning_kind kind;
    uint32_t region; /* or TRIGON_NONE */
    trigon_point at; /* NaN where there is no place to name, as for an empty ring */
} trigon_warning;

#define TRIGON_MAX_WARNINGS 100

/* `count` counts every repair; `first` holds the earliest ones, in order of region. */
typedef struct trigon_warnings {
    size_t count;
    trigon_warning first[TRIGON_MAX_WARNINGS];
} trigon_warnings;

/* A stable identifier and a sentence for a kind of warning. Static strings. */
const char *trigon_warning_code(trigon_warning_kind kind);
const char *trigon_warning_detail(trigon_warning_kind kind);

#ifdef __cplusplus
}
#endif
#endif
