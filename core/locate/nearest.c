/* The nearest ring edge. A search lists candidate edges with cheap lower bounds, and only those whose bound
 * could still win are measured. */
#include "core/discs/query.h"
#include "core/exact/coordinates.h"
#include "core/exact/distance.h"
#include "core/locate/nearest_search.h"
#include "core/space/hilbert.h"

#include <float.h>

/* Longitudes may be unwrapped round a pole. */
#define MOST_LONGITUDE 1080

enum {
    BATCH_POINTS = 65536,
    WORTH_SORTING = 64
};

typedef struct nearest_answer {
    double distance;
    uint32_t region;
} nearest_answer;

static void search_free(nearest_search *search) {
    VECTOR_FREE(&search->edges);
}

/* The distance to an edge, or infinity beyond the limit. It does not depend on the direction of the edge, so
 * two regions that share one tie. */
static double measure_edge(const nearest_search *search, trigon_point a, trigon_point b, size_t *steps) {
    double limit = search->options.limit;
    if (!search->options.metres) {
        double distance = segment_distance_rounded_up(a, b, search->point);
        *steps += 32;
        return distance <= limit ? distance : INFINITY;
    }
    bool forward = point_before(a, b);
    double metres =
        earth_edge_distance(&search->place, forward ? a : b, forward ? b : a, search->reach, steps);
    return round_metres(metres, limit);
}

/* Returns whether the edge is now the best. */
static bool offer_edge(const nearest_search *search, uint64_t edge, double distance, nearest_answer *best) {
    const int32_t *ranks = search->options.ranks;
    uint32_t region = (uint32_t)(edge >> 32);
    bool is_better =
        distance < best->distance || (distance == best->distance && distance < INFINITY &&
                                      (ranks ? ranks[region] < ranks[best->region] : region < best->region));
    if (is_better)
        *best = (nearest_answer){distance, region};
    return is_better;
}

static trigon_status settle_edges(nearest_search *search, nearest_answer *best) {
    while (search->edges.count > 0 && search->edges.items->key <= search->reach) {
        uint64_t edge = heap_pop(&search->edges).item;
        const trigon_point *ends = search->index->outlines.points + (uint32_t)edge;
        size_t steps = 0;
        if (offer_edge(search, edge, measure_edge(search, ends[0], ends[1], &steps), best))
            search_narrow(search, best->distance);
        TRY(context_spend(search->context, steps));
    }
    return TRIGON_OK;
}

static trigon_status find_nearest(nearest_search *search, nearest_answer *best) {
    if (search->options.metres)
        search->place = earth_place_of(search->point);
    search->reach = INFINITY;
    search->edges.count = 0;
    search_narrow(search, search->options.limit);
    double clearance = 0;
    TRY(search_cell(search, &clearance));
    TRY(settle_edges(search, best));
    if (search->reach < clearance)
        return TRIGON_OK;
    TRY(search_trees(search));
    return settle_edges(search, best);
}

static double measure_on_ground(const nearest_search *search, const ground_place *place, uint64_t edge) {
    const trigon_point *ends = search->index->outlines.points + (uint32_t)edge;
    bool forward = point_before(ends[0], ends[1]);
    return ground_edge_distance(place, ends[!forward], ends[forward]);
}

/* The nearest edge on the map bounds the distance on the ground. That gives a reach on the map, within which
 * every edge is measured. */
static trigon_status find_nearest_on_ground(nearest_search *search, const ground_map *map,
                                            nearest_answer *best) {
    ground_place place;
    if (!ground_place_of(map, search->point, &place))
        return TRIGON_OK;
    search->holds_reach = false;
    search->reach = INFINITY;
    TRY(search_trees(search));
    if (search->edges.count == 0)
        return TRIGON_OK;
    double limit = search->options.limit;
    double bound = lesser(limit, measure_on_ground(search, &place, search->edges.items->item));
    double reach = ground_reach(&place, bound + 1 / STEPS_A_METRE);
    search->holds_reach = true;
    search->reach = lesser(reach * reach, DBL_MAX);
    TRY(search_trees(search));
    for (const heap_entry *edge = search->edges.items; edge < search->edges.items + search->edges.count;
         edge++) {
        offer_edge(search, edge->item, round_metres(measure_on_ground(search, &place, edge->item), limit),
                   best);
        TRY(context_spend(search->context, GROUND_STEPS));
    }
    return context_spend(search->context, 3 * GROUND_STEPS);
}

/* Data sets often pass a pole by a rounding error. */
static bool is_in_degrees(trigon_box box) {
    return greater(-box.min.y, box.max.y) <= 90.001 && greater(-box.min.x, box.max.x) <= MOST_LONGITUDE;
}

static trigon_box box_of_candidates(const outline_set *set, const uint64_t *mask, const int32_t *ranks) {
    trigon_box box = BOX_EMPTY;
    for (uint32_t polygon = 0; polygon < set->polygon_count; polygon++)
        if (region_is_candidate(mask, ranks, set->regions[polygon]))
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

/* Lists the points that can have an answer, counted from `first`, along a Hilbert curve. Neighbours take
 * nearly the same way through the index, so the processor has it cached and predicts its turns. */
static trigon_status order_points(const nearest_search *search, const trigon_point *points, size_t first,
                                  size_t count, index_vector *order) {
    TRY(VECTOR_RESERVE(search->context, order, count));
    for (uint32_t i = 0; i < count; i++) {
        trigon_point point = points[first + i];
        if (isnan(point.x) || isnan(point.y))
            continue;
        if (!point_in_range(point))
            return coordinates_refuse(search->context, first + i);
        if (search->index->outlines.polygon_count > 0 && !(search->options.metres && fabs(point.y) > 90))
            order->items[order->count++] = i;
    }
    return order->count > WORTH_SORTING
               ? hilbert_sort(search->context, points + first, order->items, order->count)
               : TRIGON_OK;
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
    nearest_search search = {.context = context, .index = view.index, .mask = view.mask, .options = options};
    for (size_t first = 0; first < count; first += BATCH_POINTS) {
        size_t size = count - first < BATCH_POINTS ? count - first : BATCH_POINTS;
        SCOPED index_vector order = {0};
        TRY(order_points(&search, points, first, size, &order));
        for (size_t i = first; i < first + size; i++) {
            regions[i] = -1;
            distances[i] = NAN;
        }
        for (size_t i = 0; i < order.count; i++) {
            size_t at = first + order.items[i];
            nearest_answer best = {INFINITY, TRIGON_NONE};
            search.point = point_flush(points[at]);
            TRY(is_on_ground ? find_nearest_on_ground(&search, view.ground, &best)
                             : find_nearest(&search, &best));
            regions[at] = (int32_t)best.region;
            distances[at] = best.region == TRIGON_NONE ? NAN : best.distance;
        }
    }
    options.metres |= is_on_ground;
    return view.index->discs.count
               ? discs_locate_nearest(context, view, options, points, count, regions, distances)
               : TRIGON_OK;
}
