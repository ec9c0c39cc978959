#include "core/triangulate/short_edges.h"
#include "core/arrangement/rings.h"
#include "core/exact/coordinates.h"
#include "core/space/plane.h"

#define OF_MAGNITUDE 0x1p-48
#define OF_RING 0x1p-36

static bool is_short(trigon_point from, trigon_point to, double most) {
    double length = greater(fabs(to.x - from.x), fabs(to.y - from.y));
    return length <= most && length <= OF_MAGNITUDE * box_magnitude(box_of_segment(from, to));
}

/* The choice does not depend on the direction of the ring, so two rings along one circle agree. */
static trigon_point plainer(trigon_point one, trigon_point other) {
    if (fabs(one.x) != fabs(other.x))
        return fabs(one.x) < fabs(other.x) ? one : other;
    return fabs(one.y) <= fabs(other.y) ? one : other;
}

static trigon_status close_ring(trigon_context *context, const trigon_regions *regions, uint32_t ring,
                                size_t point_count, point_vector *copy, trigon_point *moved) {
    size_t first = regions->ring_starts[ring], count = regions->ring_starts[ring + 1] - first, start = 0;
    if (count < 4)
        return TRIGON_OK;
    const trigon_point *points = regions->points + first;
    trigon_box box = box_of_points(points, count);
    double most = OF_RING * greater(box.max.x - box.min.x, box.max.y - box.min.y);
    while (start < count && is_short(points[(start + count - 1) % count], points[start], most))
        start++;
    for (size_t at = start, end = 0; at < start + count; at = end) {
        trigon_point kept = points[at % count];
        for (end = at + 1; end < start + count && is_short(points[at % count], points[end % count], most);
             end++)
            kept = plainer(kept, points[end % count]);
        for (size_t i = at; i < end; i++) {
            if (point_equal(points[i % count], kept))
                continue;
            if (copy->count == 0)
                TRY(VECTOR_APPEND(context, copy, regions->points, point_count));
            copy->items[first + i % count] = *moved = kept;
        }
    }
    return context_spend(context, count);
}

trigon_status short_edges_close(trigon_context *context, trigon_regions *regions, point_vector *copy,
                                trigon_warnings *warnings) {
    const arrangement_input input = {.regions = *regions};
    ring_table rings = ring_table_of(&input);
    TRY(coordinates_check_regions(context, regions));
    for (uint32_t ring = 0; ring < rings.ring_count; ring++) {
        trigon_point moved = {NAN, NAN};
        TRY(close_ring(context, regions, rings.first_ring + ring,
                       (size_t)rings.first_point + rings.point_count, copy, &moved));
        if (warnings && !isnan(moved.x))
            ring_table_warn(&rings, warnings, TRIGON_NEAR_MISS, ring_table_polygon(&rings, ring), moved);
    }
    if (copy->count > 0)
        regions->points = copy->items;
    return TRIGON_OK;
}
