/* A point just off a ring mostly has its nearest edge in its own leaf of the grid, which spares it the trees.
 */
#include "core/locate/nearest_search.h"
#include "core/locate/run.h"

/* In degrees. A larger square would have no one scale. */
#define MOST_CLEARANCE 1.0

/* In quanta, from a place to the nearer side of its cell. */
static inline double distance_to_side(uint64_t place, uint32_t bits) {
    double side = (double)((int64_t)1 << bits),
           within = (double)(int64_t)(place & (((uint64_t)1 << bits) - 1));
    return lesser(within, side - within);
}

/* The point's leaf if it has runs, or NULL. Every edge that comes within *clearance of the point along both
 * axes is in it. */
static const grid_leaf *find_leaf(const layer_grid *grid, trigon_point point, double *clearance) {
    fixed_point place = frame_place(&grid->frame, point);
    uint32_t bits = ROOT_CELL_BITS,
             entry = grid->root[(place.y >> bits) * grid->frame.width + (place.x >> bits)];
    while (entry_kind_of(entry) == ENTRY_NODE) {
        bits -= 2;
        entry = grid->nodes[entry_index(entry)].children[(place.y >> bits & 3) * 4 + (place.x >> bits & 3)];
    }
    double quanta = lesser(distance_to_side(place.x, bits), distance_to_side(place.y, bits));
    *clearance = (quanta - 2 * frame_slack(&grid->frame, 0)) * 0x1p-32 / grid->frame.scale;
    return entry_kind_of(entry) == ENTRY_LEAF ? &grid->leaves[entry_index(entry)] : NULL;
}

/* Whether the layer reaches the same square a turn to the east or west. */
static bool wraps_round(trigon_box layer, double longitude, double clearance) {
    return longitude + clearance - 360 >= layer.min.x || longitude - clearance + 360 <= layer.max.x;
}

trigon_status search_cell(nearest_search *search, double *clearance) {
    const flat_index *index = search->index;
    bool metres = search->options.metres;
    double clear = 0;
    *clearance = 0;
    const grid_leaf *leaf =
        box_holds(index->box, search->point) ? find_leaf(&index->edges, search->point, &clear) : NULL;
    if (!leaf || (metres && wraps_round(index->box, search->point.x, MOST_CLEARANCE)))
        return TRIGON_OK;
    trigon_point scale = {1, 1};
    if (metres) {
        clear = lesser(clear, MOST_CLEARANCE);
        scale = earth_least_scale(&search->place, greater(clear, 0));
        clear *= lesser(scale.x, scale.y);
    }
    double squares[LEAF_MOST_ROWS][RUN_EDGES];
    edge_estimates all = {INFINITY, 0};
    uint32_t rows = 0;
    for (uint32_t row = 0; row < leaf->count; row++) {
        edge_run run = leaf_run(leaf, row);
        if (!region_is_candidate(search->mask, search->options.ranks, leaf_region(leaf, row)))
            continue;
        estimate_edges(search->point, scale, index->regions.points + run.first, run.edges, squares[row],
                       &all);
        rows |= 1U << row;
    }
    double nearest = sqrt(all.least), error = estimate_error(clear, all);
    if (!(nearest + error < clear))
        return TRIGON_OK;
    /* Leaves room for ties, and for the scale being only a lower bound. */
    double cutoff = lesser(clear, 1.0625 * nearest + 2 * (metres ? 1 / STEPS_A_METRE : TRIGON_MIN_MAGNITUDE));
    double most = (cutoff + error) * (cutoff + error);
    for (; rows; rows &= rows - 1) {
        uint32_t row = (uint32_t)__builtin_ctz(rows);
        edge_run run = leaf_run(leaf, row);
        for (uint32_t i = 0; i < run.edges; i++) {
            if (squares[row][i] > most)
                continue;
            double bound = greater(sqrt(squares[row][i]) - error, 0);
            TRY(search_list_edge(search, metres ? bound : bound * bound, leaf_region(leaf, row),
                                 run.first + i));
        }
    }
    *clearance = metres ? cutoff : cutoff * cutoff;
    return context_spend(search->context, (size_t)leaf->count * RUN_EDGES);
}
