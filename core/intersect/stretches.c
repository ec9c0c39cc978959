/* A stretch of an edge bounds an overlap if the overlap lies on just one side of it. Where edges coincide,
 * only one of them counts: the feature's before the region's, and then the lowest. */
#include "core/intersect/stretches.h"

typedef enum segment_kind {
    FEATURE_EDGE,
    REGION_EDGE,
    PATH_EDGE
} segment_kind;

/* The feature or one region, as seen from a place on a segment. */
typedef struct {
    const trace_event *next, *end;
    sides_vector *beside;
    uint32_t own_edge; /* the segment, if it is one of these edges; else 0 */
    uint32_t window;
    unsigned given_sides; /* it is known to lie there, with no events */
    unsigned window_sides;
    int left, right;        /* how many of its polygons lie on each side */
    int along, along_lower; /* how many of its edges run along, and how many of those precede own_edge */
} event_cursor;

stretch_finder stretch_finder_make(trigon_context *context, prepared_feature *feature,
                                   bool exclude_boundary) {
    return (stretch_finder){context, feature, exclude_boundary, .in_feature.search.context = context,
                            .in_layer.search.context = context};
}

void stretch_finder_free(stretch_finder *finder) {
    tracer_free(&finder->in_feature);
    tracer_free(&finder->in_layer);
    VECTOR_FREE(&finder->beside[0]);
    VECTOR_FREE(&finder->beside[1]);
    VECTOR_FREE(&finder->polygons);
}

static unsigned sides_of(const event_cursor *cursor) {
    return (cursor->given_sides | (cursor->left ? ON_LEFT : 0) | (cursor->right ? ON_RIGHT : 0)) &
           cursor->window_sides;
}

static trigon_status take_event(trigon_context *context, event_cursor *cursor) {
    const trace_event *event = cursor->next++;
    cursor->along += event->along;
    cursor->along_lower += event->edge < cursor->own_edge ? event->along : 0;
    if (event->polygon == cursor->window || !event->toggles) {
        cursor->window_sides ^= event->toggles;
        return TRIGON_OK;
    }
    sides_vector *beside = cursor->beside;
    size_t place = 0;
    while (place < beside->count && beside->items[place].polygon != event->polygon)
        place++;
    if (place == beside->count)
        TRY(VECTOR_PUSH(context, beside, (polygon_sides){event->polygon, 0}));
    unsigned before = beside->items[place].sides, after = beside->items[place].sides ^= event->toggles;
    cursor->left += !!(after & ON_LEFT) - !!(before & ON_LEFT);
    cursor->right += !!(after & ON_RIGHT) - !!(before & ON_RIGHT);
    if (!after)
        beside->items[place] = beside->items[--beside->count];
    return context_spend(context, 4 + place / 4);
}

/* Takes the events at the same point as `first`. */
static trigon_status take_events(trigon_context *context, event_cursor *cursor, const trace_event *first) {
    while (cursor->next < cursor->end &&
           (cursor->next == first || trace_event_order(cursor->next, first) == 0))
        TRY(take_event(context, cursor));
    return TRIGON_OK;
}

/* The side that the overlap is on, if the stretch counts; otherwise 0. */
static unsigned judge(const stretch_finder *finder, segment_kind kind, const event_cursor *feature,
                      const event_cursor *region) {
    if (kind == PATH_EDGE)
        return feature->window_sides &&
                       (sides_of(region) == ON_BOTH || (region->along && !finder->exclude_boundary))
                   ? ON_LEFT
                   : 0;
    unsigned sides = sides_of(feature) & sides_of(region);
    bool is_repeat = kind == FEATURE_EDGE ? feature->along_lower : feature->along || region->along_lower;
    return is_repeat || sides == ON_BOTH ? 0 : sides;
}

static trigon_status add_stretch(stretch_finder *finder, segment_kind kind, uint32_t region, unsigned side,
                                 trigon_point from, trigon_point to) {
    stretch added = {side == ON_LEFT ? from : to, side == ON_LEFT ? to : from, finder->first_region + region,
                     kind == PATH_EDGE};
    return side ? VECTOR_PUSH(finder->context, finder->out, added) : TRIGON_OK;
}

/* Merges the events of the feature and of one region. */
static trigon_status walk(stretch_finder *finder, segment_kind kind, directed_line segment,
                          event_cursor feature, event_cursor region, uint32_t number) {
    static const trace_event start = {.at_start = true};
    feature.beside->count = region.beside->count = 0;
    TRY(take_events(finder->context, &feature, &start));
    TRY(take_events(finder->context, &region, &start));
    unsigned side = judge(finder, kind, &feature, &region);
    trigon_point from = segment.from;
    while (feature.next < feature.end || region.next < region.end) {
        bool is_feature = region.next == region.end ||
                          (feature.next < feature.end && trace_event_order(feature.next, region.next) < 0);
        const trace_event *first = is_feature ? feature.next : region.next;
        TRY(take_events(finder->context, &feature, first));
        TRY(take_events(finder->context, &region, first));
        unsigned next_side = judge(finder, kind, &feature, &region);
        if (next_side == side)
            continue;
        trigon_point to = crossing_point(segment.from, segment.to, first->gate.from, first->gate.to);
        TRY(add_stretch(finder, kind, number, side, from, to));
        from = to;
        side = next_side;
    }
    return add_stretch(finder, kind, number, side, from, segment.to);
}

static event_cursor cursor_without_events(sides_vector *beside, unsigned sides) {
    static const trace_event none;
    return (event_cursor){
        &none, &none, beside, .window = TRIGON_NONE, .given_sides = sides, .window_sides = ON_BOTH};
}

static event_cursor cursor_of_tracer(sides_vector *beside, const segment_tracer *tracer, uint32_t own_edge) {
    event_cursor cursor = cursor_without_events(beside, 0);
    cursor.own_edge = own_edge;
    if (tracer->events.count > 0) {
        cursor.next = tracer->events.items;
        cursor.end = cursor.next + tracer->events.count;
    }
    return cursor;
}

static trigon_status trace_feature(stretch_finder *finder, segment_kind kind, directed_line segment,
                                   uint32_t own_edge, unsigned known_side, event_cursor *cursor) {
    const prepared_feature *feature = finder->feature;
    *cursor = cursor_without_events(&finder->beside[0], known_side);
    if (feature->window == TRIGON_NONE && (kind == PATH_EDGE || known_side))
        return TRIGON_OK;
    TRY(tracer_follow(&finder->in_feature, segment));
    *cursor = cursor_of_tracer(&finder->beside[0], &finder->in_feature, own_edge);
    cursor->window = feature->window;
    cursor->window_sides = feature->window == TRIGON_NONE ? ON_BOTH : 0;
    return TRIGON_OK;
}

static trigon_status count_crossings(stretch_finder *finder, event_cursor feature) {
    for (; feature.next < feature.end; feature.next++)
        finder->crossings += !feature.next->at_start;
    if (finder->crossings > 2 * (size_t)TRIGON_MAX_CROSSINGS)
        return CONTEXT_FAIL(finder->context, TRIGON_TOO_LARGE, "a feature's edges cross more than %d times",
                            TRIGON_MAX_CROSSINGS);
    return TRIGON_OK;
}

static trigon_status follow_own_edge(stretch_finder *finder, uint32_t ring, uint32_t edge, bool is_alone) {
    const prepared_feature *own = finder->feature;
    segment_kind kind = ring < feature_first_ring(own, FEATURE_PATHS) ? FEATURE_EDGE : PATH_EDGE;
    unsigned side = own->is_indexed ? own->ring_sides.items[ring] : own->simple_side;
    directed_line segment = {own->points.items[edge], own->points.items[edge + 1]};
    if (point_equal(segment.from, segment.to))
        return TRIGON_OK;
    if (!is_alone)
        TRY(tracer_follow(&finder->in_layer, segment));
    if (!is_alone && finder->in_layer.events.count == 0)
        return TRIGON_OK;
    event_cursor feature;
    TRY(trace_feature(finder, kind, segment, edge, side, &feature));
    if (is_alone) {
        TRY(count_crossings(finder, feature));
        return walk(finder, kind, segment, feature, cursor_without_events(&finder->beside[1], ON_BOTH), 0);
    }
    event_cursor region = cursor_of_tracer(&finder->beside[1], &finder->in_layer, 0);
    for (const trace_event *end = region.end; region.next < end; region.next = region.end) {
        for (region.end = region.next; region.end < end && region.end->region == region.next->region;)
            region.end++;
        TRY(walk(finder, kind, segment, feature, region, region.next->region));
    }
    return TRIGON_OK;
}

static trigon_status follow_own_edges(stretch_finder *finder, bool is_alone) {
    const prepared_feature *feature = finder->feature;
    const uint32_t *starts = feature->ring_starts.items;
    tracer_aim(&finder->in_feature, (index_view){.index = &feature->index}, FEATURE_AREA);
    for (uint32_t ring = 0; ring + 1 < feature->ring_starts.count; ring++)
        for (uint32_t edge = starts[ring]; edge + 1 < starts[ring + 1]; edge++)
            TRY(follow_own_edge(finder, ring, edge, is_alone));
    return TRIGON_OK;
}

trigon_status stretches_of_feature(stretch_finder *finder, stretch_vector *out) {
    const prepared_feature *feature = finder->feature;
    finder->out = out;
    finder->first_region = 0;
    finder->crossings = 0;
    if (!feature->simple_side || feature->ring_starts.count > 2)
        return follow_own_edges(finder, true);
    const trigon_point *points = feature->points.items;
    size_t edges = feature->points.count - 1, reversed = feature->simple_side == ON_RIGHT;
    TRY(VECTOR_RESERVE(finder->context, out, out->count + edges));
    for (size_t edge = 0; edge < edges; edge++)
        out->items[out->count++] = (stretch){points[edge + reversed], points[edge + 1 - reversed], 0, false};
    return TRIGON_OK;
}

static trigon_status follow_region_edge(stretch_finder *finder, uint32_t edge, unsigned known_side) {
    const trigon_point *points = finder->in_layer.search.view.index->regions.points;
    directed_line segment = {points[edge], points[edge + 1]};
    if (!boxes_meet(finder->feature->box, box_of_segment(segment.from, segment.to)) ||
        point_equal(segment.from, segment.to))
        return TRIGON_OK;
    event_cursor feature;
    TRY(trace_feature(finder, REGION_EDGE, segment, 0, 0, &feature));
    if (feature.next == feature.end)
        return TRIGON_OK;
    event_cursor region = cursor_without_events(&finder->beside[1], known_side);
    if (!known_side) {
        TRY(tracer_follow(&finder->in_layer, segment));
        region = cursor_of_tracer(&finder->beside[1], &finder->in_layer, edge);
    }
    return walk(finder, REGION_EDGE, segment, feature, region, finder->in_layer.region);
}

/* Where all of a box lies, or SIDE_BOUNDARY if that is not plain. Most edges then need no tracing. */
static trigon_status side_of_box(stretch_finder *finder, trigon_box box, trigon_point point,
                                 polygon_side *side) {
    segment_tracer *tracer = &finder->in_feature;
    bool is_met = true;
    TRY(edge_search_box(&tracer->search, box, &is_met));
    *side = SIDE_BOUNDARY;
    if (is_met)
        return TRIGON_OK;
    TRY(tracer_place(tracer, point));
    if (finder->feature->window == TRIGON_NONE || tracer->holders.count == 0)
        *side = tracer->holders.count ? SIDE_INSIDE : SIDE_OUTSIDE;
    return TRIGON_OK;
}

static trigon_status follow_chain(stretch_finder *finder, const outline_set *set, outline_chain chain) {
    const trigon_point *points = set->points;
    unsigned known_side = set->ring_sides[chain.ring];
    polygon_side side;
    TRY(side_of_box(finder, box_of_points(points + chain.first, chain.last - chain.first + 1),
                    points[chain.first], &side));
    for (uint32_t edge = chain.first; side != SIDE_OUTSIDE && edge < chain.last; edge++)
        if (side == SIDE_BOUNDARY || !known_side)
            TRY(follow_region_edge(finder, edge, known_side));
        else if (!point_equal(points[edge], points[edge + 1]))
            TRY(add_stretch(finder, REGION_EDGE, finder->in_layer.region, known_side, points[edge],
                            points[edge + 1]));
    return TRIGON_OK;
}

static trigon_status follow_polygon(stretch_finder *finder, index_view view, uint32_t polygon) {
    const outline_set *set = &view.index->outlines;
    tracer_aim(&finder->in_layer, view, set->regions[polygon]);
    outline_cursor cursor;
    outline_search(&cursor, set, polygon, finder->feature->box);
    for (const outline_chain *chain = NULL; (chain = outline_next_chain(&cursor));)
        TRY(follow_chain(finder, set, *chain));
    return context_spend(finder->context, cursor.steps);
}

trigon_status stretches_of_overlaps(stretch_finder *finder, index_view view, uint32_t first_region,
                                    stretch_vector *out) {
    edge_search *search = &finder->in_layer.search;
    finder->out = out;
    finder->first_region = first_region;
    TRY(feature_index(finder->context, finder->feature));
    tracer_aim(&finder->in_layer, view, TRIGON_NONE);
    TRY(follow_own_edges(finder, false));
    if (finder->feature->region_starts[FEATURE_PATHS] == 0)
        return TRIGON_OK;
    TRY(edge_search_polygons(search, TRIGON_NONE, finder->feature->box, NULL));
    finder->polygons.count = 0;
    TRY(VECTOR_APPEND(finder->context, &finder->polygons, search->polygons.items, search->polygons.count));
    index_vector_sort(&finder->polygons);
    for (size_t i = 0; i < finder->polygons.count; i++)
        TRY(follow_polygon(finder, view, finder->polygons.items[i]));
    return TRIGON_OK;
}
