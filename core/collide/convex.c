#include "core/collide/convex.h"
#include "core/base/assert.h"
#include "core/collide/cast.h"
#include "core/exact/distance.h"
#include "core/exact/predicates.h"

/* The separating axis test, for the lines of a's edges. The search for a point of b inside each edge goes on
 * from the last one found, and so goes round b about once in all. */
static relation relate_by_edges(const convex_cell *a, const convex_cell *b) {
    relation result = OVERLAPPING;
    for (uint32_t i = 0, witness = 0; a->count > 1 && i < a->count; i++) {
        trigon_point from = a->points[i], to = a->points[convex_next(a, i)];
        int deepest = -1;
        for (uint32_t tried = 0; tried < b->count; tried++, witness = convex_next(b, witness)) {
            int side = orientation(from, to, b->points[witness]);
            deepest = side > deepest ? side : deepest;
            if (side > 0)
                break;
        }
        if (deepest < 0)
            return APART;
        if (deepest == 0)
            result = TOUCHING;
    }
    return result;
}

/* A point, or a segment without its ends. */
typedef struct {
    trigon_point low, high; /* in point_before's order */
} open_span;

static bool span_holds(open_span span, trigon_point point) {
    return open_segment_holds(span.low, span.high, point);
}

static bool spans_meet(open_span a, open_span b) {
    bool a_is_point = point_equal(a.low, a.high), b_is_point = point_equal(b.low, b.high);
    if (a_is_point && b_is_point)
        return point_equal(a.low, b.low);
    if (a_is_point || b_is_point)
        return a_is_point ? span_holds(b, a.low) : span_holds(a, b.low);
    if (orientation(a.low, a.high, b.low) == 0 && orientation(a.low, a.high, b.high) == 0)
        return point_before(a.low, b.high) && point_before(b.low, a.high);
    return segments_cross(a.low, a.high, b.low, b.high);
}

/* Gets a span of a cell, and returns whether it is interior to the shape. An index below the count gives the
 * point or edge that open[index] describes. The count itself gives a segment without its ends. */
static bool get_span(const convex_cell *cell, uint32_t index, open_span *span) {
    bool is_inside = index == cell->count;
    if (is_inside ? cell->count != 2 : !cell->open[index])
        return false;
    trigon_point from = cell->points[is_inside ? 0 : index];
    trigon_point to = is_inside         ? cell->points[1]
                      : cell->count > 2 ? cell->points[convex_next(cell, index)]
                                        : from;
    *span = point_before(from, to) ? (open_span){from, to} : (open_span){to, from};
    return true;
}

/* For cells that are not both polygons, and where neither enters a polygon's inside. */
static bool thin_interiors_meet(const convex_cell *a, const convex_cell *b) {
    open_span of_a, of_b;
    for (uint32_t i = 0; i <= a->count; i++)
        for (uint32_t j = 0; j <= b->count && get_span(a, i, &of_a); j++)
            if (get_span(b, j, &of_b) && spans_meet(of_a, of_b))
                return true;
    return false;
}

static relation relate_to_disc(const convex_cell *cell, const convex_cell *disc) {
    trigon_point centre = disc->points[0];
    if (cell->count == 1)
        return (relation)(TOUCHING - distance_sign(cell->points[0], centre, cell->radius, disc->radius));
    int nearest = 1;
    bool inside = cell->count > 2;
    for (uint32_t i = 0; i < cell->count && nearest >= 0; i++) {
        trigon_point from = cell->points[i], to = cell->points[convex_next(cell, i)];
        if (orientation(from, to, centre) > 0)
            continue;
        int sign = segment_distance_sign(from, to, centre, disc->radius);
        nearest = sign < nearest ? sign : nearest;
        inside = false;
    }
    return inside ? OVERLAPPING : (relation)(TOUCHING - nearest);
}

static relation relate_without_discs(const convex_cell *a, const convex_cell *b) {
    relation one = relate_by_edges(a, b), other = one == APART ? APART : relate_by_edges(b, a);
    relation result = one < other ? one : other;
    if (result == APART || (a->count > 2 && b->count > 2))
        return result;
    if (result == OVERLAPPING && (a->count > 2 || b->count > 2))
        return OVERLAPPING;
    return thin_interiors_meet(a, b) ? OVERLAPPING : TOUCHING;
}

relation convex_relate(const convex_cell *a, const convex_cell *b) {
    ASSERT(a->count > 0 && b->count > 0);
    double time = 0;
    if ((a->radius > 0 && a->count > 1) || (b->radius > 0 && b->count > 1))
        return convex_cast(a, b, (directed_line){0}, &time);
    relation result = b->radius > 0   ? relate_to_disc(a, b)
                      : a->radius > 0 ? relate_to_disc(b, a)
                                      : relate_without_discs(a, b);
    return result == OVERLAPPING && (a->boundary_only || b->boundary_only) ? TOUCHING : result;
}
