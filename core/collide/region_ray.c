/* A ray against the edges that it meets. It enters a region across an edge, or at a vertex whose corner holds
 * its direction. */
#include "core/base/offsets.h"
#include "core/collide/region_cast.h"
#include "core/exact/offset.h"

unsigned region_edge_side(const flat_index *index, const found_edge *found, uint32_t *ring) {
    const trigon_regions *regions = &index->regions;
    const uint32_t *polygons = regions->region_starts + found->region;
    uint32_t first = regions->polygon_starts[polygons[0]];
    *ring = first +
            group_of(regions->ring_starts + first, regions->polygon_starts[polygons[1]] - first, found->edge);
    return index->outlines.ring_sides[*ring];
}

/* An edge of a ring that is clear of all others. `inward` is 1 if the region is on its left, and otherwise
 * -1. */
typedef struct {
    directed_line line;
    int inward;
} bounding_edge;

static bool heads_inside(bounding_edge edge, directed_line ray) {
    return cross_sign(edge.line.from, edge.line.to, ray.from, ray.to) == edge.inward;
}

static trigon_point outward_normal(bounding_edge edge) {
    trigon_point left = point_left(line_vector(edge.line));
    return point_direction(point_along((trigon_point){0, 0}, left, -edge.inward));
}

static bounding_edge edge_before(const trigon_regions *regions, uint32_t ring, uint32_t vertex, int inward) {
    trigon_point corner = regions->points[vertex];
    while (point_equal(regions->points[vertex], corner))
        vertex = (vertex == regions->ring_starts[ring] ? regions->ring_starts[ring + 1] : vertex) - 1;
    return (bounding_edge){{regions->points[vertex], corner}, inward};
}

/* The ray holds the vertex between two edges. The normal is chosen as in impact.c. */
static void meet_corner(directed_line ray, bounding_edge before, bounding_edge after, pair_hit *hit) {
    trigon_point corner = after.line.from, step = line_vector(ray);
    bool is_convex = orientation(before.line.from, corner, after.line.to) == after.inward;
    bool enters = is_convex ? heads_inside(before, ray) && heads_inside(after, ray)
                            : heads_inside(before, ray) || heads_inside(after, ray);
    hit->kind = enters && !point_equal(corner, ray.to) ? OVERLAPPING : TOUCHING;
    hit->time = point_equal(corner, ray.from) ? 0
                : fabs(step.x) > fabs(step.y) ? (corner.x - ray.from.x) / step.x
                                              : (corner.y - ray.from.y) / step.y;
    trigon_point one = outward_normal(before), other = outward_normal(after);
    double first = point_dot(one, step), second = point_dot(other, step);
    bool takes_first = hit->kind == OVERLAPPING ? first < second : fabs(first) < fabs(second);
    hit->contact = (trigon_contact){0, takes_first ? one : other, corner, true};
}

/* Leaves *hit APART if the ray meets the edge only at its second point, which is the next edge's first. */
static void meet_edge(const region_caster *caster, directed_line ray, uint32_t ring, uint32_t vertex,
                      int inward, pair_hit *hit) {
    const trigon_regions *regions = &caster->index->view.index->regions;
    bounding_edge edge = {{regions->points[vertex], regions->points[vertex + 1]}, inward};
    trigon_point a = edge.line.from, b = edge.line.to;
    int a_side = orientation(ray.from, ray.to, a), b_side = orientation(ray.from, ray.to, b);
    hit->kind = APART;
    hit->time = 0;
    if (a_side == 0 && box_holds(box_of_segment(ray.from, ray.to), a))
        meet_corner(ray, edge_before(regions, ring, vertex, inward), edge, hit);
    bool starts_along = a_side == 0 && b_side == 0 && strictly_between(a, b, ray.from);
    if (hit->kind == OVERLAPPING || (a_side * b_side == 0 && !starts_along))
        return;
    double before = offset_cross(edge.line, (exact_offset){.gap = {a, ray.from}});
    double after = offset_cross(edge.line, (exact_offset){.gap = {a, ray.to}});
    hit->kind = after * inward > 0 ? OVERLAPPING : TOUCHING;
    hit->time = before == 0 ? 0 : before / (before - after);
    if (caster->room.passing.has_contacts)
        hit->contact = (trigon_contact){
            0, outward_normal(edge), before == 0 ? ray.from : crossing_point(a, b, ray.from, ray.to), true};
}

/* Takes the edges of one region from *next on. */
static trigon_status meet_region(region_caster *caster, directed_line ray, const found_edge **next) {
    const found_edge *end = caster->search.found.items + caster->search.found.count;
    const trigon_point *points = caster->index->view.index->regions.points;
    uint32_t region = (*next)->region;
    TRY(region_caster_add(caster, region, APART, false));
    region_hit *best = &caster->hits.items[caster->hits.count - 1];
    for (; *next < end && (*next)->region == region; ++*next) {
        uint32_t ring = 0;
        caster->meets_vertex |= orientation(ray.from, ray.to, points[(*next)->edge]) == 0;
        unsigned side = region_edge_side(caster->index->view.index, *next, &ring);
        best->needs_cells |= side == 0;
        if (best->needs_cells)
            continue;
        pair_hit hit;
        meet_edge(caster, ray, ring, (*next)->edge, side == ON_LEFT ? 1 : -1, &hit);
        if (hit.kind == APART || hit.kind < best->hit.kind ||
            (hit.kind == best->hit.kind && hit.time >= best->hit.time))
            continue;
        best->hit.kind = hit.kind;
        best->hit.time = hit.time;
        if (caster->room.passing.has_contacts) {
            best->hit.contact = hit.contact;
            best->hit.closest = (trigon_segment){hit.contact.point, hit.contact.point};
        }
    }
    return TRIGON_OK;
}

trigon_status region_cast_ray(region_caster *caster, directed_line ray, const uint32_t *holders,
                              size_t count) {
    TRY(edge_search_segment(&caster->search, TRIGON_NONE, ray));
    const found_edge *found = caster->search.found.items;
    for (size_t edge = 0, holder = 0; edge < caster->search.found.count || holder < count;) {
        if (holder == count || (edge < caster->search.found.count && found[edge].region < holders[holder])) {
            const found_edge *next = found + edge;
            TRY(meet_region(caster, ray, &next));
            edge = (size_t)(next - found);
            continue;
        }
        uint32_t region = holders[holder++];
        TRY(region_caster_add(caster, region, OVERLAPPING, caster->room.passing.has_contacts));
        while (edge < caster->search.found.count && found[edge].region == region)
            edge++;
    }
    return TRIGON_OK;
}
