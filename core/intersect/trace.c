/* Degenerate cases are settled by simulation of simplicity (Edelsbrunner and Muecke): a segment's start is
 * located as if shifted by (e, e^2), and its two sides are reached from there by turning about the start. */
#include "core/intersect/trace.h"
#include "core/base/offsets.h"
#include "core/exact/predicates.h"

#include <stdlib.h>

void tracer_free(segment_tracer *tracer) {
    edge_search_free(&tracer->search);
    VECTOR_FREE(&tracer->holders);
    VECTOR_FREE(&tracer->events);
}

void tracer_aim(segment_tracer *tracer, index_view view, uint32_t region) {
    tracer->search.view = view;
    tracer->region = region;
    tracer->is_placed = false;
}

trigon_status tracer_place(segment_tracer *tracer, trigon_point point) {
    if (tracer->is_placed && point_equal(tracer->place, point))
        return TRIGON_OK;
    edge_search *search = &tracer->search;
    size_t steps = 0;
    tracer->holders.count = 0;
    TRY(edge_search_polygons(search, tracer->region, (trigon_box){point, point}, NULL));
    for (size_t i = 0; i < search->polygons.count; i++)
        if (outline_holds_shifted(&search->view.index->outlines, search->polygons.items[i], point, &steps))
            TRY(VECTOR_PUSH(search->context, &tracer->holders, search->polygons.items[i]));
    tracer->place = point;
    tracer->is_placed = true;
    return context_spend(search->context, steps);
}

static trigon_status toggle_holder(segment_tracer *tracer, uint32_t polygon) {
    index_vector *holders = &tracer->holders;
    for (size_t i = holders->count; i-- > 0;)
        if (holders->items[i] == polygon) {
            holders->items[i] = holders->items[--holders->count];
            return context_spend(tracer->search.context, (holders->count - i) / 8);
        }
    return VECTOR_PUSH(tracer->search.context, holders, polygon);
}

/* Whether the shift takes a point of the line ab to its left. */
static bool shifts_left(trigon_point a, trigon_point b) {
    return a.y != b.y ? b.y < a.y : b.x > a.x;
}

static bool ends_differ(int one, int other, bool zero_is_left) {
    return (one ? one > 0 : zero_is_left) != (other ? other > 0 : zero_is_left);
}

/* Whether the direction's angle is from 180 degrees up to 360. */
static bool points_down(trigon_point from, trigon_point to) {
    return to.y != from.y ? to.y < from.y : to.x < from.x;
}

/* The sides that a ray from the segment's start parts from the shifted start, which lies just past the angle
 * 0. `side` is the orientation of the ray's end. */
static unsigned sides_beyond_ray(directed_line segment, trigon_point end, int side) {
    if (point_equal(end, segment.from))
        return 0;
    bool ray_down = points_down(segment.from, end), segment_down = points_down(segment.from, segment.to);
    bool is_at_zero = !ray_down && end.y == segment.from.y;
    bool is_passed = !is_at_zero && (ray_down == segment_down ? side <= 0 : segment_down);
    return (is_passed ? ON_BOTH : 0) ^ (ray_down == segment_down && side == 0 ? ON_RIGHT : 0);
}

static uint32_t polygon_of(const trigon_regions *regions, const found_edge *found) {
    uint32_t first = regions->region_starts[found->region],
             count = regions->region_starts[found->region + 1] - first;
    if (count == 1)
        return first;
    const uint32_t *rings = regions->polygon_starts + first;
    uint32_t ring =
        rings[0] + group_of(regions->ring_starts + rings[0], rings[count] - rings[0], found->edge);
    return first + group_of(rings, count, ring);
}

static trigon_status add_event(segment_tracer *tracer, trace_event event) {
    return event.toggles || event.along ? VECTOR_PUSH(tracer->search.context, &tracer->events, event)
                                        : TRIGON_OK;
}

static trigon_status add_edge(segment_tracer *tracer, const found_edge *found) {
    const trigon_regions *regions = &tracer->search.view.index->regions;
    directed_line segment = *found->segment;
    trigon_point a = regions->points[found->edge], b = regions->points[found->edge + 1];
    int a_side = orientation(segment.from, segment.to, a), b_side = orientation(segment.from, segment.to, b);
    bool is_collinear = a_side == 0 && b_side == 0;
    int from_side = is_collinear ? 0 : orientation(a, b, segment.from);
    int to_side = is_collinear ? 0 : orientation(a, b, segment.to);
    directed_line shared = is_collinear ? shared_stretch(segment, a, b) : segment;
    trace_event event = {found->segment,
                         found->gate,
                         found->region,
                         polygon_of(regions, found),
                         found->edge,
                         .along = (int8_t)(is_collinear && !point_equal(shared.from, shared.to)),
                         .at_start = from_side == 0 && point_equal(shared.from, segment.from)};
    if (event.at_start)
        event.toggles =
            (uint8_t)(sides_beyond_ray(segment, a, a_side) ^ sides_beyond_ray(segment, b, b_side));
    else if (to_side != 0)
        event.toggles = (uint8_t)((ends_differ(a_side, b_side, false) ? ON_LEFT : 0) |
                                  (ends_differ(a_side, b_side, true) ? ON_RIGHT : 0));
    TRY(add_event(tracer, event));
    if (event.along && !point_equal(shared.to, segment.to))
        TRY(add_event(tracer, (trace_event){found->segment, gate_through(segment, shared.to), event.region,
                                            event.polygon, event.edge, .along = -1}));
    bool crosses_shifted = ends_differ(a_side, b_side, !shifts_left(segment.from, segment.to)) &&
                           ends_differ(from_side, to_side, shifts_left(a, b));
    return crosses_shifted ? toggle_holder(tracer, event.polygon) : TRIGON_OK;
}

int trace_event_order(const trace_event *one, const trace_event *other) {
    if (one->at_start || other->at_start)
        return other->at_start - one->at_start;
    return -crossing_side(other->gate, *one->segment, one->gate);
}

static int compare_events(const void *left, const void *right) {
    const trace_event *one = left, *other = right;
    if (one->region != other->region)
        return one->region < other->region ? -1 : 1;
    return trace_event_order(one, other);
}

trigon_status tracer_follow(segment_tracer *tracer, directed_line segment) {
    edge_search *search = &tracer->search;
    TRY(tracer_place(tracer, segment.from));
    tracer->events.count = 0;
    for (size_t i = 0; i < tracer->holders.count; i++) {
        uint32_t polygon = tracer->holders.items[i];
        TRY(add_event(tracer, (trace_event){.region = search->view.index->outlines.regions[polygon],
                                            .polygon = polygon,
                                            .toggles = ON_BOTH,
                                            .at_start = true}));
    }
    TRY(edge_search_segment(search, tracer->region, segment));
    for (size_t i = 0; i < search->found.count; i++)
        TRY(add_edge(tracer, &search->found.items[i]));
    tracer->place = segment.to;
    size_t in_order = 1;
    trace_event *events = tracer->events.items;
    while (in_order < tracer->events.count && compare_events(&events[in_order - 1], &events[in_order]) <= 0)
        in_order++;
    if (in_order < tracer->events.count)
        qsort(events, tracer->events.count, sizeof *events, compare_events);
    return context_spend(search->context, 8 * tracer->events.count);
}
