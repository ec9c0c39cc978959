#include "tests/core/support/meeting.h"
#include "tests/core/support/rational.h"

#include <criterion/criterion.h>

bool meeting_of_segments(trigon_point a, trigon_point b, trigon_point c, trigon_point d) {
    if (fmax(a.x, b.x) < fmin(c.x, d.x) || fmax(c.x, d.x) < fmin(a.x, b.x) ||
        fmax(a.y, b.y) < fmin(c.y, d.y) || fmax(c.y, d.y) < fmin(a.y, b.y))
        return false;
    return rational_orientation(a, b, c) * rational_orientation(a, b, d) <= 0 &&
           rational_orientation(c, d, a) * rational_orientation(c, d, b) <= 0;
}

/* The far end of the edge from a point, which is the point itself at the end of a path. */
static trigon_point edge_end(const figure *self, uint32_t point) {
    const uint32_t *ring = self->set.ring_starts;
    while (ring[1] <= point)
        ring++;
    return self->set.points[point + 1 < ring[1] ? point + 1 : self->kind == FIGURE_AREA ? ring[0] : point];
}

static bool holds_a_vertex(const figure *area, const figure *other) {
    trigon_regions regions = shapes_view(&area->set);
    for (uint32_t ring = 0; area->kind == FIGURE_AREA && ring < other->set.ring_count; ring++)
        if (rational_locate(&regions, 0, other->set.points[other->set.ring_starts[ring]]) != RATIONAL_OUTSIDE)
            return true;
    return false;
}

/* (b - a) . (c - a), as the cross product with a quarter turn of the second. */
static void dot(mpq_t result, trigon_point a, trigon_point b, trigon_point c) {
    rational_cross(result, a, b, (trigon_point){-a.y, a.x}, (trigon_point){-c.y, c.x});
}

static void squared_distance(mpq_t result, trigon_point point, trigon_point a, trigon_point b) {
    mpq_t along, length;
    mpq_inits(along, length, NULL);
    dot(along, a, b, point);
    dot(length, a, b, b);
    if (mpq_sgn(along) <= 0) {
        dot(result, a, point, point);
    } else if (mpq_cmp(along, length) >= 0) {
        dot(result, b, point, point);
    } else {
        rational_cross(result, a, b, a, point);
        mpq_mul(result, result, result);
        mpq_div(result, result, length);
    }
    mpq_clears(along, length, NULL);
}

static meeting meeting_with_disc(const figure *disc, const figure *other) {
    meeting found = holds_a_vertex(other, disc) ? MEETING_OVERLAPPING : MEETING_APART;
    mpq_t reach, distance;
    mpq_inits(reach, distance, NULL);
    mpq_set_d(reach, disc->radius);
    mpq_set_d(distance, other->radius);
    mpq_add(reach, reach, distance);
    mpq_mul(reach, reach, reach);
    for (uint32_t i = 0; i < other->set.point_count && found != MEETING_OVERLAPPING; i++) {
        squared_distance(distance, disc->set.points[0], other->set.points[i], edge_end(other, i));
        int order = mpq_cmp(distance, reach);
        if (order <= 0)
            found = order < 0 ? MEETING_OVERLAPPING : MEETING_TOUCHING;
    }
    mpq_clears(reach, distance, NULL);
    return found;
}

bool meeting_exists(const figure *a, const figure *b) {
    if (a->radius > 0 || b->radius > 0)
        return meeting_of(a, b) != MEETING_APART;
    for (uint32_t i = 0; i < a->set.point_count; i++)
        for (uint32_t j = 0; j < b->set.point_count; j++)
            if (meeting_of_segments(a->set.points[i], edge_end(a, i), b->set.points[j], edge_end(b, j)))
                return true;
    return holds_a_vertex(a, b) || holds_a_vertex(b, a);
}

/* GEOS 3.13 can report an overlap along an edge that a hole touches, unless the edge has a vertex there.
 * The union of an area with itself adds those vertices. */
static GEOSGeometry *noded_geos(const figure *self) {
    GEOSGeometry *plain = figure_geos(self);
    if (self->kind != FIGURE_AREA || self->set.ring_count == 1 || GEOSisValid(plain) != 1)
        return plain;
    GEOSGeometry *noded = GEOSUnion(plain, plain);
    GEOSGeom_destroy(plain);
    return noded;
}

meeting meeting_of(const figure *a, const figure *b) {
    if (a->radius > 0 || b->radius > 0)
        return a->radius > 0 ? meeting_with_disc(a, b) : meeting_with_disc(b, a);
    GEOSGeometry *first = noded_geos(a), *second = noded_geos(b);
    char intersects = GEOSIntersects(first, second), touches = GEOSTouches(first, second);
    GEOSGeom_destroy(first);
    GEOSGeom_destroy(second);
    if (intersects == 2 || touches == 2)
        cr_assert_fail("GEOS failed on %s and %s", figure_text(a), figure_text(b));
    return !intersects ? MEETING_APART : touches ? MEETING_TOUCHING : MEETING_OVERLAPPING;
}
