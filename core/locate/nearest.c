/* The nearest ring edge, by branch and bound. A search of the polygons' tree and of their
 * outlines, which dives from the nearest open box each time, lists candidate edges with cheap lower bounds.
 * Only those whose bound could still win are then measured. */
#include "core/base/heap.h"
#include "core/discs/query.h"
#include "core/exact/coordinates.h"
#include "core/exact/distance.h"
#include "core/exact/expansion.h"
#include "core/exact/predicates.h"
#include "core/locate/index.h"
#include "core/space/earth.h"
#include "core/space/plane.h"

#include <float.h>

/* Covers the rounding of a square, so that no box is passed over that holds a tie. */
#define SLACK (1 + 0x1p-40)
/* segment_distance_squared's root is off by under 8 roundings of the distance plus the edge's extent. */
#define ESTIMATE_ERROR 0x1p-48
/* Longitudes may be unwrapped round a pole. */
#define MOST_LONGITUDE 1080

#define IN_POLYGON_TREE UINT32_MAX
/* With more boxes open than this, the search is depth-first, which bounds their number. */
#define MOST_COMPARED 96

_Static_assert((int)OUTLINE_FAN <= (int)BOX_TREE_FAN, "one array holds the bounds of either's boxes");

/* A box of the polygons' tree, or of a polygon's outline. */
typedef struct node {
    double bound;
    uint32_t polygon; /* or IN_PARTS_TREE */
    uint32_t level, index;
    uint32_t below; /* in an outline, where the next level's boxes start */
} node;

typedef struct search {
    trigon_context *context;
    const flat_index *index;
    const uint64_t *mask;
    trigon_nearest_options options;
    bool holds_reach; /* every edge in reach is wanted, not only the nearest */
    min_heap edges;   /* each is a polygon in the high half, and a first point in the low */
    trigon_point point;
    earth_place place;
    double best;
    double reach; /* no edge beyond it matters; in the plane, it and all bounds are squares */
    uint32_t region;
    size_t steps, depth;
    node pending[MOST_COMPARED + BOX_TREE_LEVELS * BOX_TREE_FAN + OUTLINE_LEVELS * OUTLINE_FAN];
} search;

static void search_free(search *state) {
    VECTOR_FREE(&state->edges);
}

/* Is more than any reach for an empty box. */
static inline double box_bound(trigon_point point, trigon_box box) {
    trigon_point nearest = {greater(box.min.x, lesser(point.x, box.max.x)),
                            greater(box.min.y, lesser(point.y, box.max.y))};
    return point_distance_squared(nearest, point);
}

/* Lowers the reach to a distance, plus enough to keep every edge whose rounded distance could tie with it. */
static inline void narrow(search *state, double distance) {
    double least = greater(distance, TRIGON_MIN_MAGNITUDE);
    state->reach =
        lesser(state->reach, state->options.metres ? distance + 1 / STEPS_A_METRE : least * least * SLACK);
}

/* Stacks those of a node's boxes that are in reach, with the nearest on top: the smallest, if several hold
 * the point. `child` stands for the first. */
static inline void stack_boxes(search *state, const trigon_box *boxes, uint32_t count, node child) {
    node *top = state->pending + state->depth, *nearest = top;
    double least = INFINITY, reach = state->reach, bounds[BOX_TREE_FAN];
    bool metres = state->options.metres;
    if (metres)
        earth_box_bounds(&state->place, boxes, count, bounds);
    for (uint32_t i = 0; i < count; i++, child.index++) {
        child.bound = metres ? bounds[i] : box_bound(state->point, boxes[i]);
        *top = child;
        double order = child.bound + 0x1p-60 * point_distance_squared(boxes[i].min, boxes[i].max);
        nearest = order < least ? top : nearest;
        least = lesser(order, least);
        top += child.bound <= reach;
    }
    state->depth = (size_t)(top - state->pending);
    if (nearest < top) {
        node last = top[-1];
        top[-1] = *nearest;
        *nearest = last;
    }
}

static inline uint32_t at_most(uint32_t count, uint32_t most) {
    return count < most ? count : most;
}

static void open_polygons(search *state, node parent) {
    const box_tree *tree = &state->index->polygon_tree;
    uint32_t first = parent.index * BOX_TREE_FAN, start = tree->level_starts[parent.level - 1] + first;
    stack_boxes(state, tree->boxes + start, at_most(tree->level_starts[parent.level] - start, BOX_TREE_FAN),
                (node){.polygon = IN_POLYGON_TREE, .level = parent.level - 1, .index = first});
}

static bool is_candidate(const uint64_t *mask, const int32_t *ranks, uint32_t region) {
    return mask_admits(mask, region) && (!ranks || ranks[region] >= 0);
}

/* Goes from a polygon's box in the tree to the top of its outline, unless its region is passed over. */
static bool enter_polygon(const search *state, node *leaf) {
    const outline_set *set = &state->index->outlines;
    uint32_t polygon = state->index->polygon_tree.items[leaf->index];
    *leaf = (node){leaf->bound, polygon, outline_top_level(&set->polygons[polygon]), 0,
                   set->polygons[polygon].first_box + 1};
    return is_candidate(state->mask, state->options.ranks, set->regions[polygon]);
}

static void open_outline(search *state, node parent) {
    const outline_set *set = &state->index->outlines;
    uint32_t size = outline_level_size(&set->polygons[parent.polygon], parent.level - 1);
    uint32_t first = parent.index * OUTLINE_FAN;
    stack_boxes(state, set->boxes + parent.below + first, at_most(size - first, OUTLINE_FAN),
                (node){0, parent.polygon, parent.level - 1, first, parent.below + size});
}

/* Sets a lower bound for each edge of a chain, and lowers the reach to an upper bound on the distance to the
 * chain. */
static void bound_edges(search *state, const trigon_point *points, uint32_t count, double *bounds) {
    trigon_point point = state->point;
    if (state->options.metres) {
        narrow(state, earth_point_distance(&state->place, points[count / 2]));
        trigon_box boxes[CHAIN_EDGES] = {0};
        for (uint32_t i = 0; i < count; i++)
            boxes[i] = box_of_segment(points[i], points[i + 1]);
        earth_box_bounds(&state->place, boxes, count, bounds);
        return;
    }
    double most = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        trigon_point step = point_minus(points[i + 1], points[i]);
        double estimate = sqrt(segment_distance_squared(points[i], points[i + 1], point));
        double error = ESTIMATE_ERROR * (estimate + fabs(step.x) + fabs(step.y));
        double least = greater(0, estimate - error);
        bounds[i] = least * least;
        most = lesser(most, estimate + error);
    }
    if (!state->holds_reach)
        narrow(state, most);
}

static trigon_status open_chain(search *state, node leaf) {
    const outline_set *set = &state->index->outlines;
    outline_chain chain = set->chains[set->polygons[leaf.polygon].first_chain + leaf.index];
    uint32_t count = chain.last - chain.first;
    double bounds[CHAIN_EDGES];
    bound_edges(state, set->points + chain.first, count, bounds);
    for (uint32_t i = 0; i < count; i++)
        if (bounds[i] <= state->reach)
            TRY(heap_push(state->context, &state->edges,
                          (heap_entry){bounds[i], (uint64_t)leaf.polygon << 32 | (chain.first + i)}));
    return TRIGON_OK;
}

/* Drops the open boxes that are out of reach, and puts the nearest on top. */
static void choose_nearest(search *state) {
    node *pending = state->pending;
    size_t kept = 0, nearest = 0;
    double least = INFINITY, reach = state->reach;
    for (size_t i = 0, depth = state->depth; i < depth; i++) {
        double bound = pending[i].bound;
        pending[kept] = pending[i];
        nearest = bound <= least ? kept : nearest;
        least = lesser(bound, least);
        kept += bound <= reach;
    }
    state->depth = kept;
    if (nearest < kept) {
        node last = pending[kept - 1];
        pending[kept - 1] = pending[nearest];
        pending[nearest] = last;
    }
}

static trigon_status list_edges(search *state) {
    state->edges.count = 0;
    state->pending[0] = (node){.polygon = IN_POLYGON_TREE, .level = state->index->polygon_tree.levels};
    for (state->depth = 1; state->depth > 0;) {
        node next = state->pending[--state->depth];
        if (next.bound > state->reach)
            continue;
        if (next.polygon == IN_POLYGON_TREE && next.level == 0 && !enter_polygon(state, &next))
            continue;
        size_t depth = state->depth;
        if (next.polygon == IN_POLYGON_TREE)
            open_polygons(state, next);
        else if (next.level > 0)
            open_outline(state, next);
        else
            TRY(open_chain(state, next));

        if (state->depth <= depth && state->depth <= MOST_COMPARED)
            choose_nearest(state);
        TRY(context_spend(state->context, state->options.metres ? 64 : 16));
    }
    return TRIGON_OK;
}

/* Within a few ulps, however near the point is to a long edge. */
static double close_distance(trigon_point a, trigon_point b, trigon_point point) {
    if (dot_sign(a, b, a, point) <= 0)
        return point_length(point_minus(point, a));
    if (dot_sign(a, b, b, point) >= 0)
        return point_length(point_minus(point, b));
    double terms[CROSS_TERMS];
    double cross = expansion_estimate(terms, expansion_cross(a, b, a, point, terms));
    return fabs(cross) / point_length(point_minus(b, a));
}

/* The least coordinate that is no less than the true distance. It depends on nothing else, so edges that are
 * equally far tie, and comparing it with a limit is exact. */
static double distance_rounded_up(trigon_point a, trigon_point b, trigon_point point) {
    double distance = close_distance(a, b, point);
    if (distance == 0)
        return 0;
    distance = greater(distance, TRIGON_MIN_MAGNITUDE);
    if (segment_distance_sign(a, b, point, distance) > 0) {
        do
            distance = nextafter(distance, INFINITY);
        while (segment_distance_sign(a, b, point, distance) > 0);
        return distance;
    }
    while (distance > TRIGON_MIN_MAGNITUDE && segment_distance_sign(a, b, point, nextafter(distance, 0)) <= 0)
        distance = nextafter(distance, 0);
    return distance;
}

/* The distance to an edge, or infinity beyond the limit. It does not depend on the direction of the edge, so
 * two regions that share one tie. */
static double measure_edge(search *state, trigon_point a, trigon_point b) {
    double limit = state->options.limit;
    if (!state->options.metres) {
        double distance = distance_rounded_up(a, b, state->point);
        state->steps += 32;
        return distance <= limit ? distance : INFINITY;
    }
    bool forward = point_before(a, b);
    double metres =
        earth_edge_distance(&state->place, forward ? a : b, forward ? b : a, state->reach, &state->steps);
    return round_metres(metres, limit);
}

static bool ranks_before(const search *state, uint32_t region, uint32_t other) {
    const int32_t *ranks = state->options.ranks;
    return ranks ? ranks[region] < ranks[other] : region < other;
}

/* Returns whether the edge is now the best. */
static bool offer_edge(search *state, uint64_t edge, double distance) {
    uint32_t region = state->index->outlines.regions[edge >> 32];
    bool is_better = distance < state->best || (distance == state->best && distance < INFINITY &&
                                                ranks_before(state, region, state->region));
    if (is_better) {
        state->best = distance;
        state->region = region;
    }
    return is_better;
}

static void settle_edge(search *state, uint64_t edge) {
    const trigon_point *ends = state->index->outlines.points + (uint32_t)edge;
    if (offer_edge(state, edge, measure_edge(state, ends[0], ends[1])))
        narrow(state, state->best);
}

static trigon_status find_nearest(search *state) {
    if (state->options.metres)
        state->place = earth_place_of(state->point);
    state->reach = INFINITY;
    narrow(state, state->options.limit);
    TRY(list_edges(state));
    while (state->edges.count > 0 && state->edges.items->key <= state->reach) {
        state->steps = 0;
        settle_edge(state, heap_pop(&state->edges).item);
        TRY(context_spend(state->context, state->steps));
    }
    return TRIGON_OK;
}

static double measure_on_ground(const search *state, const ground_place *place, uint64_t edge) {
    const trigon_point *ends = state->index->outlines.points + (uint32_t)edge;
    bool forward = point_before(ends[0], ends[1]);
    return ground_edge_distance(place, ends[!forward], ends[forward]);
}

/* The nearest edge on the map bounds the distance on the ground. That gives a reach on the map, within which
 * every edge is measured. */
static trigon_status find_nearest_on_ground(search *state, const ground_map *map) {
    ground_place place;
    if (!ground_place_of(map, state->point, &place))
        return TRIGON_OK;
    state->holds_reach = false;
    state->reach = INFINITY;
    TRY(list_edges(state));
    if (state->edges.count == 0)
        return TRIGON_OK;
    double limit = state->options.limit;
    double bound = lesser(limit, measure_on_ground(state, &place, state->edges.items->item));
    double reach = ground_reach(&place, bound + 1 / STEPS_A_METRE);
    state->holds_reach = true;
    state->reach = lesser(reach * reach, DBL_MAX);
    TRY(list_edges(state));
    for (const heap_entry *edge = state->edges.items; edge < state->edges.items + state->edges.count;
         edge++) {
        offer_edge(state, edge->item, round_metres(measure_on_ground(state, &place, edge->item), limit));
        TRY(context_spend(state->context, GROUND_STEPS));
    }
    return context_spend(state->context, 3 * GROUND_STEPS);
}

/* Data sets often pass a pole by a rounding error. */
static bool is_in_degrees(trigon_box box) {
    return greater(-box.min.y, box.max.y) <= 90.001 && greater(-box.min.x, box.max.x) <= MOST_LONGITUDE;
}

static trigon_box box_of_candidates(const outline_set *set, const uint64_t *mask, const int32_t *ranks) {
    trigon_box box = BOX_EMPTY;
    for (uint32_t polygon = 0; polygon < set->polygon_count; polygon++)
        if (is_candidate(mask, ranks, set->regions[polygon]))
            box = box_union(box, outline_box(set, polygon));
    return box;
}

static trigon_status check_options(trigon_context *context, index_view view, trigon_nearest_options options) {
    if (!(options.limit >= 0))
        return CONTEXT_FAIL(context, TRIGON_BAD_ARGUMENT, "a distance must be 0 or more");
    trigon_box box = view.index->box;
    if (!options.metres || is_in_degrees(box))
        return TRIGON_OK;
    if (options.ranks || view.mask)
        box = box_of_candidates(&view.index->outlines, view.mask, options.ranks);
    if (!is_in_degrees(box))
        return CONTEXT_FAIL(context, TRIGON_UNSUPPORTED,
                            "distances in metres need longitude and latitude, or a known `crs`, but the "
                            "regions reach %.9g in x and %.9g in y",
                            greater(-box.min.x, box.max.x), greater(-box.min.y, box.max.y));
    return context_spend(context, view.index->outlines.polygon_count);
}

trigon_status index_locate_nearest(trigon_context *context, index_view view, trigon_nearest_options options,
                                   const trigon_point *points, size_t count, int32_t *regions,
                                   double *distances) {
    bool is_on_ground = options.metres && view.ground;
    options.metres &= !is_on_ground; /* the search itself is then in the plane */
    TRY(check_options(context, view, options));
    /* No two points in range are further apart than four times the largest magnitude. */
    options.limit = coordinate_flush(lesser(options.limit, 4 * TRIGON_MAX_MAGNITUDE));
    SCOPED_BY(search_free)
    search state = {.context = context, .index = view.index, .mask = view.mask, .options = options};
    for (size_t i = 0; i < count; i++) {
        state.point = point_flush(points[i]);
        state.best = INFINITY;
        state.region = TRIGON_NONE;
        bool is_missing = isnan(points[i].x) || isnan(points[i].y);
        if (!is_missing && !point_in_range(points[i]))
            return coordinates_refuse(context, i);
        if (!is_missing && view.index->outlines.polygon_count > 0 &&
            !(options.metres && fabs(points[i].y) > 90))
            TRY(is_on_ground ? find_nearest_on_ground(&state, view.ground) : find_nearest(&state));
        regions[i] = (int32_t)state.region;
        distances[i] = state.region == TRIGON_NONE ? NAN : state.best;
    }
    options.metres |= is_on_ground;
    return view.index->discs.count
               ? discs_locate_nearest(context, view, options, points, count, regions, distances)
               : TRIGON_OK;
}
