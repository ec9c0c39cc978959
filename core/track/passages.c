/* Touches and overlaps are settled by symbolic perturbation. The leg is moved a little to its left, where it
 * crosses edges cleanly and the even-odd rule says what is inside. The boundary that it meets is then added.
 */
#include "core/track/passages.h"
#include "core/exact/predicates.h"

#include <stdlib.h>

void passage_finder_free(passage_finder *finder) {
    VECTOR_FREE(&finder->found);
    VECTOR_FREE(&finder->hits);
    VECTOR_FREE(&finder->near);
}

/* For a point on the leg's line. One beyond an end gives that end. */
static leg_place place_of(trigon_segment leg, trigon_point at) {
    trigon_point step = point_minus(leg.to, leg.from), gone = point_minus(at, leg.from);
    double share = fabs(step.x) >= fabs(step.y) ? gone.x / step.x : gone.y / step.y;
    return share < 0 ? (leg_place){0, leg.from} : share > 1 ? (leg_place){1, leg.to} : (leg_place){share, at};
}

/* Whether a polygon holds the point that is just after the leg's start, and then just to its left. */
static bool holds_moved_start(const outline_set *set, uint32_t polygon, trigon_segment leg, size_t *steps) {
    trigon_point from = leg.from, to = leg.to;
    bool sinks = to.y < from.y || (to.y == from.y && to.x < from.x), is_inside = false;
    outline_cursor cursor;
    outline_search(&cursor, set, polygon, (trigon_box){from, {INFINITY, from.y}});
    for (const outline_chain *chain = NULL; (chain = outline_next_chain(&cursor));)
        for (uint32_t edge = chain->first; edge < chain->last; edge++) {
            trigon_point a = set->points[edge], b = set->points[edge + 1];
            bool rises = b.y == from.y ? sinks : b.y > from.y;
            if (rises == (a.y == from.y ? sinks : a.y > from.y))
                continue;
            int side = orientation(a, b, from);
            side = side ? side : cross_sign(a, b, from, to);
            is_inside ^= ((side ? side : dot_sign(a, b, from, to)) > 0) == rises;
        }
    *steps += CHAIN_EDGES * cursor.steps;
    return is_inside;
}

static bool edge_holds(trigon_segment edge, trigon_point point) {
    return box_holds(box_of_segment(edge.from, edge.to), point) &&
           orientation(edge.from, edge.to, point) == 0;
}

static bool has_edge_through(const outline_set *set, uint32_t polygon, trigon_point point, size_t *steps) {
    outline_cursor cursor;
    outline_search(&cursor, set, polygon, (trigon_box){point, point});
    for (const outline_chain *chain = NULL; (chain = outline_next_chain(&cursor)); *steps += CHAIN_EDGES)
        for (const trigon_point *at = set->points + chain->first; at < set->points + chain->last; at++)
            if (!point_equal(at[0], at[1]) && edge_holds((trigon_segment){at[0], at[1]}, point))
                return true;
    return false;
}

bool passages_may_hold(const flat_index *index, uint32_t region, trigon_point point, size_t *steps) {
    const outline_set *set = &index->outlines;
    const uint32_t *polygons = index->regions.region_starts + region;
    trigon_segment any_leg = {point, {point.x == 0 ? 1 : 0, point.y}};
    for (uint32_t polygon = polygons[0]; polygon < polygons[1]; polygon++, ++*steps)
        if (box_holds(outline_box(set, polygon), point) &&
            (has_edge_through(set, polygon, point, steps) || holds_moved_start(set, polygon, any_leg, steps)))
            return true;
    return polygons[0] == polygons[1];
}

/* Adds the part of the leg that is on the edge. */
static trigon_status add_contact(passage_finder *finder, uint32_t fence, trigon_segment leg,
                                 const trigon_edge_hit *hit) {
    passage shared = {fence, edge_holds(hit->edge, leg.to), .first = place_of(leg, hit->at)};
    shared.last = shared.first;
    if (hit->contact == TRIGON_EDGE_OVERLAPS)
        shared.last =
            place_of(leg, dot_sign(hit->edge.from, hit->edge.to, leg.from, leg.to) > 0 ? hit->edge.to
                                                                                       : hit->edge.from);
    return VECTOR_PUSH(finder->context, &finder->found, shared);
}

static bool crosses_moved_leg(trigon_segment leg, const trigon_edge_hit *hit) {
    return hit->contact == TRIGON_EDGE_CROSSES ||
           (!point_equal(hit->at, leg.from) && (orientation(leg.from, leg.to, hit->edge.from) > 0) !=
                                                   (orientation(leg.from, leg.to, hit->edge.to) > 0));
}

static trigon_status add_polygon(passage_finder *finder, const fence_source *source, trigon_segment leg,
                                 const trigon_edge_hit *const *hits, size_t count) {
    const flat_index *index = source->view.index;
    uint32_t polygon = index->regions.region_starts[hits[0]->region] + hits[0]->polygon;
    size_t steps = count;
    bool is_inside = box_holds(outline_box(&index->outlines, polygon), leg.from) &&
                     holds_moved_start(&index->outlines, polygon, leg, &steps);
    passage open = {source->first + hits[0]->region, .first = {0, leg.from}};
    for (size_t i = 0; i < count; i++) {
        if (hits[i]->contact != TRIGON_EDGE_CROSSES)
            TRY(add_contact(finder, open.fence, leg, hits[i]));
        if (!crosses_moved_leg(leg, hits[i]))
            continue;
        leg_place place = place_of(leg, hits[i]->at);
        open.last = place.share < open.first.share ? open.first : place;
        if (is_inside)
            TRY(VECTOR_PUSH(finder->context, &finder->found, open));
        open.first = open.last;
        is_inside = !is_inside;
    }
    if (is_inside)
        TRY(VECTOR_PUSH(finder->context, &finder->found,
                        (passage){open.fence, true, open.first, {1, leg.to}}));
    return context_spend(finder->context, steps);
}

static bool hits_polygon(const trigon_edge_hit *const *hits, size_t count, uint32_t polygon) {
    for (; count > 1; count -= count / 2)
        hits += hits[count / 2]->polygon <= polygon ? count / 2 : 0;
    return hits[0]->polygon == polygon;
}

/* Polygons of one region may overlap, so one that is not hit may hold the whole leg. */
static trigon_status add_enclosing(passage_finder *finder, const fence_source *source, trigon_segment leg,
                                   const trigon_edge_hit *const *hits, size_t count) {
    const flat_index *index = source->view.index;
    uint32_t region = hits[0]->region;
    const uint32_t *polygons = index->regions.region_starts + region;
    if (polygons[1] - polygons[0] == 1)
        return TRIGON_OK;
    TRY(box_tree_find(finder->context, &index->polygon_tree, (trigon_box){leg.from, leg.from},
                      &finder->near));
    size_t steps = 0;
    for (size_t i = 0; i < finder->near.count; i++) {
        uint32_t polygon = finder->near.items[i];
        if (index->outlines.regions[polygon] == region && !hits_polygon(hits, count, polygon - polygons[0]) &&
            holds_moved_start(&index->outlines, polygon, leg, &steps))
            TRY(VECTOR_PUSH(finder->context, &finder->found,
                            (passage){source->first + region, true, {0, leg.from}, {1, leg.to}}));
    }
    return context_spend(finder->context, steps);
}

static int compare_hits(const void *left, const void *right) {
    const trigon_edge_hit *a = *(const trigon_edge_hit *const *)left,
                          *b = *(const trigon_edge_hit *const *)right;
    if (a->region != b->region)
        return a->region < b->region ? -1 : 1;
    if (a->polygon != b->polygon)
        return a->polygon < b->polygon ? -1 : 1;
    return (a > b) - (a < b);
}

trigon_status passages_add(passage_finder *finder, const fence_source *source, trigon_segment leg,
                           const trigon_edge_hit *hits, size_t count) {
    TRY(VECTOR_RESIZE(finder->context, &finder->hits, count));
    const trigon_edge_hit **sorted = finder->hits.items;
    for (size_t i = 0; i < count; i++)
        sorted[i] = &hits[i];
    if (count > 1)
        qsort(sorted, count, VECTOR_ITEM_SIZE(&finder->hits), compare_hits);
    for (size_t end = 1, region = 0, polygon = 0; end <= count; end++) {
        bool ends_region = end == count || sorted[end]->region != sorted[region]->region;
        if (!ends_region && sorted[end]->polygon == sorted[polygon]->polygon)
            continue;
        TRY(add_polygon(finder, source, leg, sorted + polygon, end - polygon));
        if (ends_region)
            TRY(add_enclosing(finder, source, leg, sorted + region, end - region));
        polygon = end;
        region = ends_region ? end : region;
    }
    return TRIGON_OK;
}

static int compare_passages(const void *left, const void *right) {
    const passage *a = left, *b = right;
    if (a->fence != b->fence)
        return a->fence < b->fence ? -1 : 1;
    return (a->first.share > b->first.share) - (a->first.share < b->first.share);
}

void passages_join(passage_vector *passages) {
    if (passages->count < 2)
        return;
    qsort(passages->items, passages->count, sizeof *passages->items, compare_passages);
    passage *kept = passages->items;
    for (const passage *next = kept + 1; next < passages->items + passages->count; next++) {
        if (next->fence != kept->fence || next->first.share > kept->last.share) {
            *++kept = *next;
            continue;
        }
        kept->holds_end |= next->holds_end;
        kept->last = next->last.share > kept->last.share ? next->last : kept->last;
    }
    passages->count = (size_t)(kept - passages->items) + 1;
}
