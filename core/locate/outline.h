/* A layer's rings as they were given, indexed for exact tests. Polygons are numbered through the layer, so in
 * order of region. */
#ifndef TRIGON_LOCATE_OUTLINE_H
#define TRIGON_LOCATE_OUTLINE_H

#include "core/base/context.h"
#include "core/space/box.h"

enum {
    CHAIN_EDGES = 8,
    OUTLINE_FAN_BITS = 2,
    OUTLINE_FAN = 1 << OUTLINE_FAN_BITS,
    OUTLINE_LEVELS = 16
};

/* The edges from points[first] to points[last], at most CHAIN_EDGES of one ring. Some may have no length. */
typedef struct outline_chain {
    uint32_t first, last;
    uint32_t ring;
} outline_chain;

/* A polygon's boxes form a tree, stored level by level from the one box at the top. Level 0 has a box for
 * each chain, and box i of a higher level encloses boxes i x OUTLINE_FAN and on of the level below. A polygon
 * without points has no chains and no boxes. */
typedef struct outline_polygon {
    uint32_t first_box;
    uint32_t first_chain, chain_count;
} outline_polygon;

/* Owns nothing. Its own arrays are written only while they are laid out and filled. */
typedef struct outline_set {
    const trigon_point *points; /* flushed, with every ring closed */
    const uint32_t *ring_starts;
    outline_chain *chains;
    trigon_box *boxes;
    outline_polygon *polygons;
    uint32_t *regions; /* of each polygon */
    uint32_t polygon_count;
    /* For each ring that is known to be clear of all others of its region, the side that the inside is on; or
     * 0. */
    uint8_t *ring_sides;
} outline_set;

/* Sets of the sides of an edge. */
enum {
    ON_LEFT = 1,
    ON_RIGHT = 2,
    ON_BOTH = 3
};

typedef enum polygon_side {
    SIDE_OUTSIDE,
    SIDE_BOUNDARY,
    SIDE_INSIDE
} polygon_side;

/* For a polygon that has chains: the level of its top box, and the number of boxes on a level. */
static inline uint32_t outline_top_level(const outline_polygon *polygon) {
    uint32_t bits = polygon->chain_count > 1 ? 32 - (uint32_t)__builtin_clz(polygon->chain_count - 1) : 0;
    return (bits + OUTLINE_FAN_BITS - 1) / OUTLINE_FAN_BITS;
}

static inline uint32_t outline_level_size(const outline_polygon *polygon, uint32_t level) {
    return ((polygon->chain_count - 1) >> (level * OUTLINE_FAN_BITS)) + 1;
}

static inline trigon_box outline_box(const outline_set *set, uint32_t polygon) {
    return set->polygons[polygon].chain_count ? set->boxes[set->polygons[polygon].first_box] : BOX_EMPTY;
}

/* One of a polygon's boxes: its level, its place there, and where the level below starts. */
typedef struct open_box {
    uint32_t level, index, below;
} open_box;

/* A search for a polygon's chains whose boxes meet `box`, which the caller may shrink as it goes. */
typedef struct outline_cursor {
    const outline_set *set;
    const outline_polygon *polygon;
    trigon_box box;
    size_t depth, steps;
    open_box pending[OUTLINE_LEVELS * OUTLINE_FAN];
} outline_cursor;

/* For a polygon that has chains. */
void outline_search(outline_cursor *cursor, const outline_set *set, uint32_t polygon, trigon_box box);
/* The next chain, or NULL. */
const outline_chain *outline_next_chain(outline_cursor *cursor);

/* How many chains and boxes regions in closed form need. */
void outline_count(const trigon_regions *regions, size_t *chains, size_t *boxes);
/* Sets `polygons` and `regions`, in a set whose arrays have room. */
void outline_lay_out(const trigon_regions *regions, const outline_set *set);
/* Sets one polygon's chains and boxes. Threads may fill different polygons at once. */
trigon_status outline_fill(trigon_context *context, const trigon_regions *regions, const outline_set *set,
                           uint32_t polygon);

/* Where a flushed point lies by the even-odd rule, exactly, for a polygon that has chains. NaN is outside.
 * Only boxes that hold the point are opened. Adds the work done to *steps. */
polygon_side outline_side(const outline_set *set, uint32_t polygon, trigon_point point, size_t *steps);
/* The same as if one ring were not there. No point of that ring may lie right of `point`. */
polygon_side outline_side_without(const outline_set *set, uint32_t polygon, uint32_t ring, trigon_point point,
                                  size_t *steps);
/* Whether the polygon holds the point shifted by (e, e^2), for an infinitesimal e. That is on no edge. */
bool outline_holds_shifted(const outline_set *set, uint32_t polygon, trigon_point point, size_t *steps);

#endif
