/* Sifting edges into a cell's children, and carrying each polygon's backdrop down to them (see run.h).
 * Placing is monotone, so comparisons of places are exact. Only the test against an edge's line needs slack,
 * and an edge that it cannot rule out is simply kept, so no exact predicate is needed. */
#include "core/locate/edge_grid.h"
#include "core/locate/divide.h"
#include "core/locate/run.h"

enum {
    /* A run costs a point as much as this many more edges. */
    RUN_LOAD = 2,
    LEAST_CELL_BITS = 8,
    LEAST_ALLOWANCE = 2048,
    LEAST_ALLOWANCE_A_VERTEX = 12
};

/* One polygon's edges on their way into the children. */
typedef struct {
    trigon_context *context;
    const divide_plan *plan;
    grid_cell cell;
    cell_sieve sieve;
    item_vector *kept;
    uint32_t polygon;
    uint32_t border, backdrops; /* a bit for each child */
    size_t *latest;             /* in `kept`, for the children in `border` */
} edge_sifter;

/* A place's column or row among the children, from -1 for any before them to 4 for any after. */
static inline int child_line(uint64_t place, uint64_t corner, uint32_t child_bits) {
    int64_t line = (int64_t)(place - corner) >> child_bits;
    return (int)(line < -1 ? -1 : line > 4 ? 4 : line);
}

/* The children in the columns, or the rows, before one from -1 to 5. */
static inline uint32_t columns_before(int column) {
    return ((1U << (column + 1)) - 1) / 2 % 16 * 0x1111;
}

static inline uint32_t rows_before(int row) {
    return ((1U << 4 * (row + 1)) - 1) >> 4 & 0xffff;
}

static inline bool is_right_in_rows(grid_cell cell, fixed_point place) {
    return ((place.y - cell.corner.y) >> cell.bits == 0) &
           ((int64_t)(place.x - cell.corner.x) >> cell.bits > 0);
}

/* The children whose backdrop is flipped by a chain's end. If the end is right of the cell and within its
 * rows, they are the children below it; otherwise there are none. */
static inline uint32_t children_below_end(grid_cell cell, fixed_point end) {
    return rows_before(child_line(end.y, cell.corner.y, cell.bits - 2)) &
           (0 - (uint32_t)is_right_in_rows(cell, end));
}

/* Returns the children that keep an edge. Flips the backdrop of each other child whose top line it crosses
 * on the right. */
static inline uint32_t sift_edge(edge_sifter *sifter, fixed_point a, fixed_point b) {
    fixed_point corner = sifter->cell.corner, low = a.y < b.y ? a : b, high = a.y < b.y ? b : a;
    uint32_t bits = sifter->cell.bits - 2;
    int left = child_line(a.x < b.x ? a.x : b.x, corner.x, bits), bottom = child_line(low.y, corner.y, bits);
    int right = child_line(a.x < b.x ? b.x : a.x, corner.x, bits), top = child_line(high.y, corner.y, bits);
    uint32_t on_left = columns_before(left);
    uint32_t kept = columns_before(right + 1) & ~on_left & rows_before(top + 1) & ~rows_before(bottom);
    if (left != right && bottom != top) {
        uint32_t reached = cell_sieve_line(&sifter->sieve, low, high);
        on_left |= kept & ~(reached >> 16);
        kept &= reached & reached >> 16;
    }
    sifter->backdrops ^= on_left & rows_before(top) & ~rows_before(bottom);
    return kept;
}

static inline trigon_status keep_edges(edge_sifter *sifter, uint32_t child, uint32_t first, uint32_t last) {
    item_vector *kept = sifter->kept;
    if (sifter->border >> child & 1 && kept->items[sifter->latest[child]].last == first) {
        kept->items[sifter->latest[child]].last = last;
        return TRIGON_OK;
    }
    sifter->border |= 1U << child;
    sifter->latest[child] = kept->count;
    return VECTOR_PUSH(
        sifter->context, kept,
        (cell_item){.first = first, .last = last, sifter->polygon, (uint16_t)(1U << child), false});
}

static trigon_status sift_chain(edge_sifter *sifter, uint32_t first, uint32_t last) {
    const grid_frame frame = sifter->plan->frame;
    const trigon_point *points = sifter->plan->points;
    uint32_t bits = sifter->cell.bits - 2;
    fixed_point from = frame_place_vertex(&frame, points[first]), to = from;
    sifter->backdrops ^= children_below_end(sifter->cell, from);
    while (first < last) {
        /* Skips over edges that stay in one child-sized square. These edges meet the cell, so that square is
         * one of its children. */
        uint32_t end = first;
        for (; end < last; end++, from = to) {
            to = frame_place_vertex(&frame, points[end + 1]);
            if (((from.x ^ to.x) | (from.y ^ to.y)) >> bits)
                break;
        }
        if (end > first)
            TRY(keep_edges(sifter, (uint32_t)((from.y >> bits & 3) * 4 + (from.x >> bits & 3)), first, end));
        if (end == last)
            break;
        for (uint32_t kept = sift_edge(sifter, from, to); kept; kept &= kept - 1)
            TRY(keep_edges(sifter, (uint32_t)__builtin_ctz(kept), end, end + 1));
        first = end + 1;
        from = to;
    }
    sifter->backdrops ^= children_below_end(sifter->cell, to);
    return TRIGON_OK;
}

static inline void tally_chain(cell_tally *tally, const cell_item *chain) {
    uint32_t edges = chain->last - chain->first, runs = (edges + RUN_EDGES - 1) / RUN_EDGES;
    tally->items++;
    tally->rows += runs;
    tally->load += edges + RUN_LOAD * runs;
}

static trigon_status sift_edges(trigon_context *context, const divide_plan *plan, const cell_job *job,
                                cell_survey *survey) {
    size_t latest[CELL_CHILDREN];
    edge_sifter sifter = {
        context, plan, job->cell, cell_sieve_make(job->cell, plan->slack), &survey->kept, .latest = latest};
    for (const cell_item *item = job->items, *end = item + job->tally.items; item < end;) {
        size_t start = survey->kept.count;
        sifter.polygon = item->polygon;
        sifter.border = 0;
        sifter.backdrops = item->backdrop ? 0xffff : 0;
        for (; item < end && item->polygon == sifter.polygon; item++)
            TRY(sift_chain(&sifter, item->first, item->last));
        for (size_t i = start; i < survey->kept.count; i++) {
            cell_item *kept = &survey->kept.items[i];
            kept->backdrop = sifter.backdrops & kept->children;
            tally_chain(&survey->tallies[__builtin_ctz(kept->children)], kept);
        }
        TRY(survey_end_polygon(context, survey, plan->regions[sifter.polygon], sifter.border,
                               sifter.backdrops & ~sifter.border));
    }
    return TRIGON_OK;
}

static uint32_t end_counts(const divide_plan *plan, grid_cell cell, uint32_t point) {
    return is_right_in_rows(cell, frame_place_vertex(&plan->frame, plan->points[point]));
}

static void fill_runs(const divide_plan *plan, const cell_job *job, grid_leaf *leaf) {
    uint32_t *regions = (uint32_t *)(leaf + 1), *spans = regions + leaf->count;
    for (const cell_item *item = job->items, *end = item + job->tally.items; item < end; item++) {
        uint32_t *first_run = regions;
        for (uint32_t first = item->first; first < item->last; first += RUN_EDGES) {
            uint32_t edges = item->last - first < RUN_EDGES ? item->last - first : RUN_EDGES;
            *regions++ = plan->regions[item->polygon];
            *spans++ = first | (edges - 1) << RUN_POINT_BITS;
        }
        uint32_t ends_polygon = item + 1 == end || item[1].polygon != item->polygon;
        uint32_t flags = end_counts(plan, job->cell, item->last) << RUN_END_COUNTS |
                         (ends_polygon & item->backdrop) << RUN_BACKDROP | ends_polygon << RUN_ENDS_POLYGON;
        *first_run |= end_counts(plan, job->cell, item->first) << RUN_START_COUNTS << LEAF_REGION_BITS;
        regions[-1] |= flags << LEAF_REGION_BITS;
    }
}

static const item_kind edge_items = {sift_edges, fill_runs, RUN_COLUMNS, .leaf_load = 30, .bytes_a_visit = 4};

/* Small polygons count for less, since cells much smaller than they are only copy their edges. */
static size_t root_cells(size_t vertices, size_t polygons) {
    size_t discount = 4 * polygons;
    return 1 + (vertices > discount + vertices / 4 ? vertices - discount : vertices / 4);
}

trigon_status edge_grid_build(trigon_context *context, const edge_grid_source *source, void **block,
                              size_t *size, grid_layout *layout) {
    const trigon_regions *regions = source->regions;
    uint32_t polygons = regions->region_starts[regions->region_count],
             rings = regions->polygon_starts[polygons];
    size_t vertices = regions->ring_starts[rings];
    SCOPED cell_item *items = NULL;
    TRY(ALLOCATE(context, &items, rings));
    cell_tally tally = {0};
    for (uint32_t polygon = 0; polygon < polygons; polygon++) {
        size_t before = tally.items;
        for (uint32_t ring = regions->polygon_starts[polygon]; ring < regions->polygon_starts[polygon + 1];
             ring++) {
            const uint32_t *starts = regions->ring_starts + ring;
            if (starts[0] == starts[1])
                continue;
            items[tally.items] = (cell_item){.first = starts[0], .last = starts[1] - 1, .polygon = polygon};
            tally_chain(&tally, &items[tally.items]);
        }
        tally.polygons += tally.items > before;
    }
    divide_plan plan = {&edge_items,
                        frame_fit(source->box, source->undivided ? 1 : root_cells(vertices, tally.polygons)),
                        regions->points,
                        source->polygon_regions,
                        .least_bits = LEAST_CELL_BITS,
                        .first_link = (uint32_t)regions->region_count + 1,
                        .aside = source->aside};
    plan.slack = frame_slack(&plan.frame, 0);
    size_t root = grid_root_bytes(&plan.frame), least = LEAST_ALLOWANCE + LEAST_ALLOWANCE_A_VERTEX * vertices;
    size_t allowance = source->byte_limit > root + least ? source->byte_limit - root : least;
    if (source->undivided)
        allowance = leaf_length(tally.polygons, 1) * sizeof(grid_leaf);
    return grid_build(context, &plan, items, tally, allowance, block, size, layout);
}
