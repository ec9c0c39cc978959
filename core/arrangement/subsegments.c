#include "core/arrangement/subsegments.h"
#include "core/exact/coordinates.h"

#include <stdlib.h>

/* `key` orders a subsegment's waypoints: first along its longer axis, then along the other. */
typedef struct stop {
    trigon_point key;
    uint32_t point;
} stop;

static int compare_stops(const void *left, const void *right) {
    const stop *a = left, *b = right;
    if (point_equal(a->key, b->key))
        return (a->point > b->point) - (a->point < b->point);
    return point_before(a->key, b->key) ? -1 : 1;
}

/* Subsegments are sorted by their midpoints. Rounding can leave tiny spurs and loops in a chain, and sorting
 * by start points could put one of those after the long subsegment that follows it. */
typedef struct placed_subsegment {
    double twice_middle;
    stop start;
} placed_subsegment;

static int compare_subsegments(const void *left, const void *right) {
    const placed_subsegment *a = left, *b = right;
    if (a->twice_middle == b->twice_middle)
        return compare_stops(&a->start, &b->start);
    return a->twice_middle < b->twice_middle ? -1 : 1;
}

static trigon_point key_along(trigon_point from, trigon_point to, trigon_point point) {
    double x = to.x < from.x ? -point.x : point.x, y = to.y < from.y ? -point.y : point.y;
    return fabs(to.x - from.x) >= fabs(to.y - from.y) ? (trigon_point){x, y} : (trigon_point){y, x};
}

static trigon_status append_chain(trigon_context *context, const trigon_point *points,
                                  mesh_segment subsegment, const stop *stops, size_t count,
                                  mesh_segment_vector *bent) {
    uint32_t at = subsegment.from;
    for (size_t i = 0; i <= count; i++) {
        uint32_t next = i < count ? stops[i].point : subsegment.to;
        if (point_equal(points[at], points[next]))
            continue;
        TRY(VECTOR_PUSH(context, bent, (mesh_segment){at, next, subsegment.source}));
        at = next;
    }
    return context_spend(context, count + 1);
}

trigon_status subsegments_bend(trigon_context *context, const trigon_point *points,
                               const mesh_segment_vector *subsegments, const waypoint_vector *waypoints,
                               mesh_segment_vector *bent) {
    SCOPED uint32_t *starts = NULL;
    SCOPED stop *stops = NULL;
    TRY(ALLOCATE_ZEROED(context, &starts, subsegments->count + 2));
    TRY(ALLOCATE(context, &stops, waypoints->count));
    for (size_t i = 0; i < waypoints->count; i++)
        starts[waypoints->items[i].subsegment + 2]++;
    for (size_t i = 0; i < subsegments->count; i++)
        starts[i + 2] += starts[i + 1];
    for (size_t i = 0; i < waypoints->count; i++) {
        waypoint way = waypoints->items[i];
        mesh_segment subsegment = subsegments->items[way.subsegment];
        stops[starts[way.subsegment + 1]++] =
            (stop){key_along(points[subsegment.from], points[subsegment.to], points[way.point]), way.point};
    }
    for (size_t i = 0; i < subsegments->count; i++) {
        size_t count = starts[i + 1] - starts[i];
        if (count > 1)
            qsort(stops + starts[i], count, sizeof *stops, compare_stops);
        TRY(append_chain(context, points, subsegments->items[i], stops + starts[i], count, bent));
    }
    return TRIGON_OK;
}

trigon_status subsegments_order(trigon_context *context, const trigon_point *points, trigon_point from,
                                trigon_point to, mesh_segment *subsegments, size_t count) {
    SCOPED placed_subsegment *places = NULL;
    SCOPED mesh_segment *unsorted = NULL;
    TRY(ALLOCATE(context, &places, count));
    TRY(ALLOCATE(context, &unsorted, count));
    for (uint32_t i = 0; i < count; i++) {
        unsorted[i] = subsegments[i];
        trigon_point start = key_along(from, to, points[subsegments[i].from]);
        places[i] =
            (placed_subsegment){start.x + key_along(from, to, points[subsegments[i].to]).x, {start, i}};
    }
    qsort(places, count, sizeof *places, compare_subsegments);
    for (size_t i = 0; i < count; i++)
        subsegments[i] = unsorted[places[i].start.point];
    return context_spend(context, 4 * count);
}
