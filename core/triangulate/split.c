/* Refinement's work on constrained edges. */
#include "core/base/assert.h"
#include "core/mesh/delaunay.h"
#include "core/triangulate/refiner.h"

#include <string.h>

/* A length that exceeds a size only by rounding still counts as within it. */
#define SIZE_SLACK (1 + 0x1p-40)
/* A hairline is no wider than this share of its coordinates, and widens by no more than this slope. */
#define HAIRLINE_WIDTH 0x1p-41
#define HAIRLINE_SLOPE 0x1p-16
#define MOST_STEPS_TO_ARC 256

static size_t subsegment_end(const mesh_builder *builder, uint32_t subsegment, uint32_t tip) {
    return 2 * (size_t)subsegment + (builder->area.subsegments.items[subsegment].to == tip);
}

/* Looks at the corner that opens counter-clockwise from a constrained half-edge. */
static trigon_status survey_corner(refiner *state, uint32_t edge) {
    const triangle_mesh *mesh = state->mesh;
    const mesh_builder *builder = state->builder;
    uint32_t next = mesh_next_constraint(mesh, edge), tip = mesh_origin(mesh, edge);
    trigon_point at = mesh_point(mesh, tip), one = mesh_point(mesh, mesh_target(mesh, edge)),
                 other = mesh_point(mesh, mesh_target(mesh, next));
    if (dot_sign(at, one, at, other) <= 0 || orientation(at, one, other) <= 0)
        return TRIGON_OK;
    state->is_acute[tip] = true;
    if (!bounds_angle_is_sharp(&builder->bounds, point_minus(one, at), point_minus(other, at)) ||
        !(triangle_is_inside(mesh_face(mesh, next)) ||
          triangle_is_inside(mesh_face(mesh, mesh_twin(mesh, edge)))))
        return TRIGON_OK;
    if (!state->across_small_angle) {
        TRY(ALLOCATE(state->context, &state->across_small_angle, 2 * builder->area.subsegments.count));
        memset(state->across_small_angle, 0xFF,
               2 * builder->area.subsegments.count * sizeof *state->across_small_angle);
    }
    state->across_small_angle[subsegment_end(
        builder, subsegment_map_find(&builder->map, tip, mesh_target(mesh, edge)), tip)] =
        subsegment_map_find(&builder->map, tip, mesh_target(mesh, next));
    return TRIGON_OK;
}

trigon_status refiner_survey_edges(refiner *state) {
    const triangle_mesh *mesh = state->mesh;
    TRY(ALLOCATE_ZEROED(state->context, &state->is_acute, mesh->points.count));
    for (uint32_t slot = 0; slot < mesh->triangles.count; slot++)
        for (uint32_t i = 0; i < 3 && triangle_is_inside(&mesh->triangles.items[slot]); i++) {
            uint32_t edge = edge_of(slot, i), vertex = mesh_origin(mesh, edge);
            if (!mesh_is_constrained(mesh, edge))
                continue;
            TRY(survey_corner(state, edge));
            /* A boundary's edges can only conform if a sharp corner outside it is split evenly too. */
            if (state->builder->conforming && !triangle_is_inside(mesh_face(mesh, mesh_twin(mesh, edge))))
                TRY(survey_corner(state, mesh_twin(mesh, edge)));
            if (builder_leaves_alone(state->builder, slot))
                continue;
            TRY(VECTOR_PUSH(state->context, &state->suspects,
                            (suspect_edge){vertex, mesh_target(mesh, edge), 0}));
        }
    return context_spend(state->context, mesh->triangles.count);
}

static bool is_acute(const refiner *state, uint32_t vertex) {
    return vertex < state->builder->given_vertices && state->is_acute[vertex];
}

bool refiner_spans_small_angle(const refiner *state, uint32_t one, uint32_t other) {
    const mesh_builder *builder = state->builder;
    uint32_t earlier = one > other ? other : one;
    const added_vertex *added = builder_added(builder, one > other ? one : other),
                       *fellow = builder_added(builder, earlier);
    if (!added || added->subsegment == TRIGON_NONE)
        return false;
    mesh_segment subsegment = builder->area.subsegments.items[added->subsegment];
    for (int end = 0; end < 2; end++) {
        uint32_t tip = end ? subsegment.to : subsegment.from;
        uint32_t facing = fellow ? fellow->subsegment : subsegment_map_find(&builder->map, earlier, tip);
        if (facing == TRIGON_NONE || facing == added->subsegment)
            continue;
        mesh_segment side = builder->area.subsegments.items[facing];
        if ((side.from == tip || side.to == tip) &&
            (state->across_small_angle[subsegment_end(builder, added->subsegment, tip)] == facing ||
             state->across_small_angle[subsegment_end(builder, facing, tip)] == added->subsegment))
            return true;
    }
    return false;
}

static double size_at_edge(const refiner *state, uint32_t edge, trigon_point middle) {
    const mesh_bounds *bounds = &state->builder->bounds;
    return bounds_edge_size(bounds, bounds_finer_region(bounds, state->mesh, edge), middle);
}

/* Next to an acute corner this uses Ruppert's concentric shells: an edge is split at a distance from the
 * corner that is a power of two. The new vertices then lie on common circles, and stop encroaching on each
 * other's edges. Elsewhere, an edge that must become n edges to meet the size is split floor(n / 2) of them
 * along. */
static trigon_point choose_split(const refiner *state, uint32_t edge) {
    uint32_t from = mesh_origin(state->mesh, edge), to = mesh_target(state->mesh, edge);
    bool from_corner = is_acute(state, from) || (!is_acute(state, to) && from < to);
    trigon_point near = mesh_point(state->mesh, from_corner ? from : to);
    trigon_point far = mesh_point(state->mesh, from_corner ? to : from);
    double length = point_length(point_minus(far, near));
    if (is_acute(state, from) != is_acute(state, to))
        return point_flush(point_between(near, far, ldexp(1, ilogb(length * 2 / 3)) / length));
    double divisions = ceil(length / SIZE_SLACK / size_at_edge(state, edge, point_between(near, far, 0.5)));
    return point_flush(point_between(
        near, far, divisions > 2 && divisions < 0x1p40 ? floor(divisions / 2) / divisions : 0.5));
}

trigon_point refiner_keep_inward(const mesh_triangle *beyond, trigon_point from, trigon_point to,
                                 trigon_point point) {
    if (!triangle_is_real(beyond) || triangle_is_inside(beyond))
        return point;
    trigon_point inward = point_left(point_minus(to, from)), moved = point;
    double share = ROUNDING / 2 * box_magnitude(box_of_segment(from, to)) / point_length(inward);
    for (int doublings = 0; orientation(from, to, moved) < 0; doublings++)
        moved = point_flush(point_along(point, inward, ldexp(share, doublings)));
    return moved;
}

/* Whether a split point is strictly inside the other two edges of the half-edge's triangle. Rounding usually
 * puts the point off its edge, and in a thin triangle may put it beyond one of those. */
static bool stays_within(const triangle_mesh *mesh, uint32_t edge, trigon_point point) {
    if (!triangle_is_inside(mesh_face(mesh, edge)))
        return true;
    trigon_point apex = mesh_point(mesh, mesh_apex(mesh, edge));
    return orientation(mesh_point(mesh, mesh_target(mesh, edge)), apex, point) > 0 &&
           orientation(apex, mesh_point(mesh, mesh_origin(mesh, edge)), point) > 0;
}

/* Whether bending a half-edge through a point would pass over a neighbour of its origin. In a cusp, such a
 * neighbour may lie outside the regions, where stays_within does not look. */
static bool sweeps_neighbour(const triangle_mesh *mesh, uint32_t edge, trigon_point point) {
    trigon_point from = mesh_point(mesh, mesh_origin(mesh, edge)),
                 to = mesh_point(mesh, mesh_target(mesh, edge));
    int side = orientation(from, to, point);
    for (uint32_t spoke = mesh_rotate(mesh, edge); spoke != edge && side; spoke = mesh_rotate(mesh, spoke)) {
        if (mesh_target(mesh, spoke) == MESH_GHOST)
            continue;
        trigon_point other = mesh_point(mesh, mesh_target(mesh, spoke));
        if (orientation(from, to, other) == side && orientation(to, point, other) != -side &&
            orientation(point, from, other) != -side)
            return true;
    }
    return false;
}

/* Whether the way from an edge to a point beside it passes over a constrained edge. Outside the regions that
 * may be several thin triangles off. A long way counts as barred. */
static bool is_barred(const triangle_mesh *mesh, uint32_t edge, trigon_point point) {
    if (orientation(mesh_point(mesh, mesh_origin(mesh, edge)), mesh_point(mesh, mesh_target(mesh, edge)),
                    point) < 0)
        edge = mesh_twin(mesh, edge);
    for (int steps = 0; steps < MOST_STEPS_TO_ARC; steps++) {
        if (!triangle_is_real(mesh_face(mesh, edge)))
            return false;
        trigon_point apex = mesh_point(mesh, mesh_apex(mesh, edge));
        bool past_next = orientation(mesh_point(mesh, mesh_target(mesh, edge)), apex, point) <= 0;
        bool past_previous = orientation(apex, mesh_point(mesh, mesh_origin(mesh, edge)), point) <= 0;
        if (past_next == past_previous)
            return past_next;
        edge = past_next ? edge_next(edge) : edge_previous(edge);
        if (mesh_is_constrained(mesh, edge))
            return true;
        edge = mesh_twin(mesh, edge);
    }
    return true;
}

/* Moves a split point from its edge onto the edge's arc, if there is one and no vertex is in the way. A move
 * of some ulps would be mostly rounding. So would that of an edge too short for the arc to bend, which near
 * the origin can be many ulps of its own. */
static trigon_point place_split(const refiner *state, uint32_t inner, trigon_point point) {
    const triangle_mesh *mesh = state->mesh;
    const mesh_builder *builder = state->builder;
    uint32_t from = mesh_origin(mesh, inner), to = mesh_target(mesh, inner), twin = mesh_twin(mesh, inner);
    if (builder->arcs && builder_is_curved(builder, builder_subsegment(builder, from, to))) {
        circular_arc arc = builder->arcs[builder_subsegment(builder, from, to)];
        trigon_point on_arc = point_flush(arc_point_beside(arc, point));
        double rounding = 0x1p-46 * box_magnitude(box_of_segment(arc.from, arc.to));
        bool bends = point_distance_squared(mesh_point(mesh, from), mesh_point(mesh, to)) >
                     0x1p-56 * point_distance_squared(arc.from, arc.to);
        if (bends && point_in_range(on_arc) && point_distance_squared(point, on_arc) > rounding * rounding &&
            stays_within(mesh, inner, on_arc) && stays_within(mesh, twin, on_arc) &&
            !sweeps_neighbour(mesh, inner, on_arc) && !sweeps_neighbour(mesh, twin, on_arc) &&
            !is_barred(mesh, inner, on_arc))
            return on_arc;
    }
    return refiner_keep_inward(mesh_face(mesh, twin), mesh_point(mesh, from), mesh_point(mesh, to), point);
}

/* The hole includes the triangle outside the split edge. At a corner that is straight but for rounding, the
 * hole can also reach round to another side of that triangle. It then touches itself, and cannot be
 * filled. */
static bool hole_meets_itself(const triangle_mesh *mesh, uint32_t inner) {
    uint32_t outside = edge_triangle(mesh_twin(mesh, inner));
    for (size_t i = 0; i < mesh->rim.count; i++)
        if (edge_triangle(mesh->rim.items[i].outer & ~EDGE_FLAGS) == outside)
            return true;
    return false;
}

/* Threads the next vertex to be added into its subsegment's chain. */
static added_vertex link_on_subsegment(mesh_builder *builder, uint32_t from, uint32_t to, double scale) {
    uint32_t subsegment = builder_subsegment(builder, from, to);
    uint32_t *link = &builder->second_vertex[subsegment],
             start = builder->area.subsegments.items[subsegment].from;
    if (from != start && to != start) {
        added_vertex *at_from = builder_added(builder, from);
        link = at_from && at_from->next == to ? &at_from->next : &builder_added(builder, to)->next;
    }
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the earlier end is the start, or was added */
    added_vertex record = {subsegment, *link, scale};
    *link = (uint32_t)builder->area.mesh.points.count;
    return record;
}

/* The two triangles on a split edge join the hole without an in-circle test. If they are nearly flat, some
 * new edges may not be Delaunay, so those are flipped. */
static trigon_status restore_delaunay(refiner *state) {
    triangle_mesh *mesh = state->mesh;
    mesh->pending.count = 0;
    for (size_t i = 0; i < mesh->doomed.count; i++) {
        uint32_t spoke = edge_of(mesh->doomed.items[i], 1);
        if (triangle_is_inside(mesh_face(mesh, spoke)) && mesh_should_flip(mesh, spoke))
            TRY(VECTOR_PUSH(state->context, &mesh->pending, spoke));
    }
    state->flipped |= mesh->pending.count > 0;
    return mesh_legalize(state->context, mesh);
}

trigon_status refiner_split_edge(refiner *state, uint32_t edge, double scale, bool *split) {
    ASSERT(mesh_is_constrained(state->mesh, edge));
    triangle_mesh *mesh = state->mesh;
    uint32_t from = mesh_origin(mesh, edge), to = mesh_target(mesh, edge);
    uint32_t inner = triangle_is_inside(mesh_face(mesh, edge)) ? edge : mesh_twin(mesh, edge);
    trigon_point point = place_split(state, inner, choose_split(state, edge));
    double square = point_distance_squared(mesh_point(mesh, from), mesh_point(mesh, to));
    /* Rounding a split point near a corner would change the corner's angle. */
    bool is_too_short =
        is_negligible(is_acute(state, from) || is_acute(state, to) ? 0x1p-22 * square : square, point);
    *split = state->builder->room > 0 && !is_too_short && stays_within(mesh, edge, point) &&
             stays_within(mesh, mesh_twin(mesh, edge), point);
    if (!*split)
        return TRIGON_OK;
    mesh_place place = {PLACE_EDGE, edge, 1};
    TRY(cavity_find(state->context, mesh, point, place, true));
    *split = !hole_meets_itself(mesh, inner);
    if (!*split)
        return TRIGON_OK;
    TRY(refiner_add_vertex(state, point, place, link_on_subsegment(state->builder, from, to, scale)));
    uint32_t vertex = (uint32_t)mesh->points.count - 1;
    TRY(VECTOR_PUSH(state->context, &state->suspects, (suspect_edge){from, vertex, scale}));
    TRY(VECTOR_PUSH(state->context, &state->suspects, (suspect_edge){vertex, to, scale}));
    return restore_delaunay(state);
}

bool refiner_is_hairline(const triangle_mesh *mesh, uint32_t edge) {
    trigon_point from = mesh_point(mesh, mesh_origin(mesh, edge)),
                 to = mesh_point(mesh, mesh_target(mesh, edge));
    trigon_point apex = mesh_point(mesh, mesh_apex(mesh, edge)), step = point_minus(to, from);
    double magnitude = point_dot(apex, apex), whole = point_dot(step, step);
    if (segment_distance_squared(from, to, apex) > HAIRLINE_WIDTH * HAIRLINE_WIDTH * magnitude)
        return false;
    uint32_t first = edge_previous(edge), spoke = first;
    do {
        if (mesh_is_constrained(mesh, spoke)) {
            trigon_point end = mesh_point(mesh, mesh_target(mesh, spoke)), way = point_minus(end, apex);
            double overlap = segment_nearest_share(from, to, end) - segment_nearest_share(from, to, apex);
            if (fabs(point_cross(step, way)) < HAIRLINE_SLOPE * fabs(point_dot(step, way)) &&
                overlap * overlap * whole * HAIRLINE_SLOPE * HAIRLINE_SLOPE >
                    segment_distance_squared(from, to, apex))
                return true;
        }
        spoke = mesh_rotate(mesh, spoke);
    } while (spoke != first);
    return false;
}

/* Ignores an apex that is on the edge but for rounding, since no number of splits would end its
 * encroachment. */
static bool is_encroached(const refiner *state, uint32_t edge, trigon_point from, trigon_point to) {
    if (!state->builder->bounds.limits_angle || !triangle_is_inside(mesh_face(state->mesh, edge)))
        return false;
    trigon_point apex = mesh_point(state->mesh, mesh_apex(state->mesh, edge));
    return refiner_encroaches(state, from, to, apex) &&
           !is_negligible(segment_distance_squared(from, to, apex), apex) &&
           !refiner_is_hairline(state->mesh, edge);
}

trigon_status refiner_split_suspects(refiner *state) {
    const triangle_mesh *mesh = state->mesh;
    while (state->suspects.count > 0) {
        suspect_edge suspect = state->suspects.items[--state->suspects.count];
        uint32_t edge = mesh_find_edge(mesh, suspect.from, suspect.to);
        TRY(context_spend(state->context, 7 + state->builder->bounds.lookup_steps));
        if (edge == TRIGON_NONE || !mesh_is_constrained(mesh, edge))
            continue;
        trigon_point from = mesh_point(mesh, suspect.from), to = mesh_point(mesh, suspect.to);
        double size = SIZE_SLACK * size_at_edge(state, edge, point_between(from, to, 0.5));
        bool split = false, too_long = point_distance_squared(from, to) > size * size;
        if (too_long || refiner_breaks_delaunay(state, edge) || is_encroached(state, edge, from, to) ||
            is_encroached(state, mesh_twin(mesh, edge), from, to))
            TRY(refiner_split_edge(state, edge, suspect.scale, &split));
        if (too_long && !split)
            state->shortfall = from;
    }
    return TRIGON_OK;
}
