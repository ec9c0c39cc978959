/* Leaves that hold runs of the rings' own edges, tested by the backdrop method of tile rasterisers.
 *
 * A point is inside a polygon if the ray going right from it crosses an odd number of edges. A leaf lists
 * only the edges that come near its cell. Of the unlisted edges, the ray can cross only those that pass right
 * of the cell. A string of such edges is crossed an odd number of times just if one of its two ends is above
 * the point and the other is not, so only the ends matter.
 *
 * An end above or below the cell's rows counts the same for every point in the cell, and the backdrop is the
 * parity of those. An end within the rows is also the end of a listed run, which is flagged. So the parity is
 * the backdrop, plus the crossings of listed edges, plus one for each flagged end that is above the point. */
#ifndef TRIGON_LOCATE_RUN_H
#define TRIGON_LOCATE_RUN_H

#include "core/exact/predicates.h"
#include "core/locate/leaf.h"

enum {
    RUN_EDGES = 8,
    /* COLUMN_REGION holds a run's flags in the bits above its region. COLUMN_SPAN holds its number of edges,
     * less one, in the bits above its first point. */
    COLUMN_SPAN = 1,
    RUN_COLUMNS = 2,
    RUN_POINT_BITS = 29
};

/* Bit numbers. */
typedef enum run_flag {
    RUN_START_COUNTS, /* the first point is within the cell's rows, and right of it */
    RUN_END_COUNTS,   /* the same for the last */
    RUN_BACKDROP,     /* set on at most one of a polygon's runs */
    RUN_ENDS_POLYGON
} run_flag;

typedef struct edge_run {
    uint32_t first, edges, flags;
} edge_run;

static inline edge_run leaf_run(const grid_leaf *leaf, uint32_t row) {
    uint32_t span = leaf_words(leaf, COLUMN_SPAN)[row];
    return (edge_run){span & ((1U << RUN_POINT_BITS) - 1), (span >> RUN_POINT_BITS) + 1,
                      leaf_words(leaf, COLUMN_REGION)[row] >> LEAF_REGION_BITS};
}

/* Each is 0 or 1: whether a run crosses the ray an odd number of times, and whether the point may be on it.
 * In doubt, `odd` means nothing. */
typedef struct run_crossings {
    uint32_t odd, doubt;
} run_crossings;

typedef run_crossings (*run_test)(const trigon_point *vertices, uint32_t edges, trigon_point point);

/* Gives each polygon's verdict in the row of its last run. Always inlined, so that `test` is too. */
__attribute__((always_inline)) static inline leaf_verdict
runs_judge(const grid_leaf *leaf, const trigon_point *vertices, trigon_point point, run_test test) {
    uint32_t odd = 0, doubt = 0, inside = 0, doubtful = 0;
    for (uint32_t row = 0; row < leaf->count; row++) {
        edge_run run = leaf_run(leaf, row);
        const trigon_point *start = vertices + run.first;
        run_crossings found = test(start, run.edges, point);
        uint32_t ends_polygon = run.flags >> RUN_ENDS_POLYGON;
        odd ^= found.odd ^ (run.flags >> RUN_BACKDROP) ^
               (run.flags >> RUN_START_COUNTS & (start->y > point.y)) ^
               (run.flags >> RUN_END_COUNTS & (start[run.edges].y > point.y));
        doubt |= found.doubt;
        inside |= (odd & ends_polygon) << row;
        doubtful |= (doubt & ends_polygon) << row;
        odd &= ends_polygon ^ 1;
        doubt &= ends_polygon ^ 1;
    }
    return (leaf_verdict){inside | doubtful, inside & ~doubtful};
}

/* The same with exact predicates, so that the only doubt left is that the point is on a boundary. */
leaf_verdict runs_judge_exactly(const grid_leaf *leaf, const trigon_point *vertices, trigon_point point);

#endif
