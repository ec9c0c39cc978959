/* The two ways to list the edges that may be nearest to a point, each with a cheap lower bound. */
#ifndef TRIGON_LOCATE_NEAREST_SEARCH_H
#define TRIGON_LOCATE_NEAREST_SEARCH_H

#include "core/base/heap.h"
#include "core/locate/index.h"
#include "core/space/earth.h"
#include "core/space/plane.h"

/* Covers the rounding of a square, so that no box is passed over that holds a tie. */
#define NEAREST_SLACK (1 + 0x1p-40)

typedef struct nearest_search {
    trigon_context *context;
    const flat_index *index;
    const uint64_t *mask;
    trigon_nearest_options options;
    bool holds_reach; /* every edge in reach is wanted, not only the nearest */
    min_heap edges;   /* each is a region in the high half, and a first point in the low */
    trigon_point point;
    earth_place place;
    double reach; /* no edge beyond it matters; in the plane, it and all bounds are squares */
} nearest_search;

static inline bool region_is_candidate(const uint64_t *mask, const int32_t *ranks, uint32_t region) {
    return mask_admits(mask, region) && (!ranks || ranks[region] >= 0);
}

/* Lowers the reach to a distance, plus enough to keep every edge whose rounded distance could tie with it. */
static inline void search_narrow(nearest_search *search, double distance) {
    double least = greater(distance, TRIGON_MIN_MAGNITUDE);
    search->reach = lesser(search->reach, search->options.metres ? distance + 1 / STEPS_A_METRE
                                                                 : least * least * NEAREST_SLACK);
}

static inline trigon_status search_list_edge(nearest_search *search, double bound, uint32_t region,
                                             uint32_t first) {
    return bound <= search->reach ? heap_push(search->context, &search->edges,
                                              (heap_entry){bound, (uint64_t)region << 32 | first})
                                  : TRIGON_OK;
}

/* The least of some squared distances, and the greatest extent of their edges. */
typedef struct edge_estimates {
    double least, extent;
} edge_estimates;

/* Sets the squared distance to each of some consecutive edges, with x and y scaled. Has no branch. */
static inline void estimate_edges(trigon_point point, trigon_point scale, const trigon_point *points,
                                  uint32_t count, double *squares, edge_estimates *all) {
    double least = all->least, extent = all->extent;
    for (uint32_t i = 0; i < count; i++) {
        trigon_point start = {(points[i].x - point.x) * scale.x, (points[i].y - point.y) * scale.y};
        trigon_point step = {(points[i + 1].x - points[i].x) * scale.x,
                             (points[i + 1].y - points[i].y) * scale.y};
        double whole = point_dot(step, step); /* if it is 0, the share is NaN and becomes 0 */
        trigon_point gap = point_along(start, step, lesser(greater(-point_dot(start, step) / whole, 0), 1));
        squares[i] = point_dot(gap, gap);
        least = lesser(least, squares[i]);
        extent = greater(extent, whole);
    }
    *all = (edge_estimates){least, extent};
}

/* An estimate's root is off by under 16 roundings of the distance plus the edge's length. */
static inline double estimate_error(double distance, edge_estimates all) {
    return 0x1p-47 * (distance + sqrt(all.extent));
}

/* Lists edges from the point's own cell of the grid. Every other edge has a bound of at least *clearance,
 * which is 0 if nothing was listed. */
trigon_status search_cell(nearest_search *search, double *clearance);
/* Lists edges from the whole index, by branch and bound. */
trigon_status search_trees(nearest_search *search);

#endif
