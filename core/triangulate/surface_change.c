/* Two surfaces are furthest apart at a vertex of one, or where their edges cross. Each edge of the later one
 * is walked through the earlier. */
#include "core/triangulate/surface_change.h"
#include "core/exact/crossing.h"
#include "core/mesh/hull.h"
#include "core/mesh/surface.h"
#include "core/space/hilbert.h"

/* A change of under this share of the range of heights is not reported. */
#define NEGLIGIBLE_CHANGE 1e-6

typedef struct comparison {
    trigon_context *context;
    surface_view before, after;
    trigon_point at;
    trigon_height_pair furthest;
} comparison;

static bool is_further(const comparison *state, double after, double before) {
    return fabs(after - before) > fabs(state->furthest.kept - state->furthest.other);
}

static void compare_at(comparison *state, trigon_point at, double after, double before) {
    if (is_further(state, after, before)) {
        state->furthest = (trigon_height_pair){after, before};
        state->at = at;
    }
}

static sloped_line line_of(surface_view surface, uint32_t edge) {
    uint32_t from = mesh_origin(surface.mesh, edge), to = mesh_target(surface.mesh, edge);
    return (sloped_line){mesh_point(surface.mesh, from), mesh_point(surface.mesh, to), surface.heights[from],
                         surface.heights[to]};
}

/* A triangle that is flat but for rounding stands upright, and has no one height at a place. */
static bool has_height(const triangle_mesh *mesh, mesh_place place) {
    if (place.kind == PLACE_BEYOND || !triangle_is_inside(mesh_face(mesh, place.edge)))
        return false;
    const uint32_t *at = mesh_face(mesh, place.edge)->corners;
    return !triangle_is_flat(mesh_point(mesh, at[0]), mesh_point(mesh, at[1]), mesh_point(mesh, at[2]));
}

static trigon_status list_vertices(trigon_context *context, const triangle_mesh *mesh,
                                   index_vector *vertices) {
    SCOPED bool *is_used = NULL;
    TRY(ALLOCATE_ZEROED(context, &is_used, mesh->points.count));
    for (size_t slot = 0; slot < mesh->triangles.count; slot++)
        for (int i = 0; i < 3 && triangle_is_inside(&mesh->triangles.items[slot]); i++)
            is_used[mesh->triangles.items[slot].corners[i]] = true;
    for (uint32_t vertex = 0; vertex < mesh->points.count; vertex++)
        if (is_used[vertex])
            TRY(VECTOR_PUSH(context, vertices, vertex));
    return hilbert_sort(context, mesh->points.items, vertices->items, vertices->count);
}

static bool is_in_area(const triangle_mesh *mesh, uint32_t edge) {
    return triangle_is_inside(mesh_face(mesh, edge)) ||
           triangle_is_inside(mesh_face(mesh, mesh_twin(mesh, edge)));
}

static int side_of(const triangle_mesh *mesh, sloped_line line, uint32_t vertex) {
    return orientation(line.from, line.to, mesh_point(mesh, vertex));
}

/* Whether a point is strictly on the other side of a half-edge than its triangle. */
static bool is_past(const triangle_mesh *mesh, uint32_t edge, trigon_point point) {
    return orientation(mesh_point(mesh, mesh_origin(mesh, edge)), mesh_point(mesh, mesh_target(mesh, edge)),
                       point) < 0;
}

/* Whether a line that is in a half-edge's triangle leaves it by that. */
static bool is_exit(const triangle_mesh *mesh, sloped_line line, uint32_t edge) {
    return is_past(mesh, edge, line.to) && side_of(mesh, line, mesh_origin(mesh, edge)) < 0 &&
           side_of(mesh, line, mesh_target(mesh, edge)) > 0;
}

/* From a ghost's hull edge that the line's start sees, goes to the one by which the line enters, if any. */
static uint32_t find_entry(const triangle_mesh *mesh, sloped_line line, uint32_t edge, size_t *steps) {
    for (int heading = 0; is_past(mesh, edge, line.to) && is_past(mesh, mesh_twin(mesh, edge), line.from);
         ++*steps) {
        int way = side_of(mesh, line, mesh_origin(mesh, edge)) >= 0
                      ? -1
                      : side_of(mesh, line, mesh_target(mesh, edge)) <= 0;
        if (way == 0)
            return edge;
        if (way == -heading)
            break;
        heading = way;
        edge = way > 0 ? hull_next(mesh, edge) : hull_previous(mesh, edge);
    }
    return TRIGON_NONE;
}

/* The first half-edge that a line crosses from the place of its start, or TRIGON_NONE. */
static uint32_t find_first_exit(const triangle_mesh *mesh, sloped_line line, mesh_place place,
                                size_t *steps) {
    if (place.kind == PLACE_BEYOND)
        return find_entry(mesh, line, place.edge, steps);
    uint32_t edge = place.edge;
    if (place.kind == PLACE_VERTEX) {
        do {
            if (triangle_is_real(mesh_face(mesh, edge)) && is_exit(mesh, line, edge_next(edge)))
                return edge_next(edge);
            edge = mesh_rotate(mesh, edge);
            ++*steps;
        } while (edge != place.edge);
        return TRIGON_NONE;
    }
    if (place.kind == PLACE_EDGE && is_past(mesh, edge, line.to))
        edge = mesh_twin(mesh, edge);
    for (int i = 0; i < 3 && triangle_is_real(mesh_face(mesh, edge)); i++, edge = edge_next(edge))
        if (is_exit(mesh, line, edge))
            return edge;
    return TRIGON_NONE;
}

/* The exact crossing is worked out only if a rounded one would be the furthest so far. */
static void compare_crossing(comparison *state, sloped_line line, sloped_line crossed) {
    trigon_point step = point_minus(line.to, line.from);
    double near = fabs(point_cross(step, point_minus(crossed.from, line.from))),
           far = fabs(point_cross(step, point_minus(crossed.to, line.from)));
    trigon_point at = point_between(crossed.from, crossed.to, near > 0 ? near / (near + far) : 0);
    if (!is_further(state, sloped_line_height(line, at), sloped_line_height(crossed, at)))
        return;
    at = crossing_point(line.from, line.to, crossed.from, crossed.to);
    compare_at(state, at, sloped_line_height(line, at), sloped_line_height(crossed, at));
}

static trigon_status compare_along(comparison *state, sloped_line line, mesh_place start) {
    const triangle_mesh *mesh = state->before.mesh;
    size_t steps = 1;
    for (uint32_t edge = find_first_exit(mesh, line, start, &steps); edge != TRIGON_NONE; steps += 4) {
        if (is_in_area(mesh, edge))
            compare_crossing(state, line, line_of(state->before, edge));
        edge = mesh_twin(mesh, edge);
        int side = triangle_is_real(mesh_face(mesh, edge)) ? side_of(mesh, line, mesh_apex(mesh, edge)) : 0;
        edge = side > 0 ? edge_next(edge) : edge_previous(edge);
        if (side == 0 || !is_past(mesh, edge, line.to))
            break;
    }
    return context_spend(state->context, steps);
}

/* *near is a half-edge of the earlier surface to start from, and is updated. */
static trigon_status compare_round(comparison *state, uint32_t vertex, uint32_t *near) {
    const triangle_mesh *before = state->before.mesh, *after = state->after.mesh;
    trigon_point at = mesh_point(after, vertex);
    mesh_place place = mesh_walk(before, *near, at);
    *near = place.edge;
    double height = NAN;
    if (place.kind == PLACE_VERTEX)
        height = state->before.heights[mesh_origin(before, place.edge)];
    else if (has_height(before, place))
        TRY(surface_height_near(state->context, before, state->before.heights, at, near, &height));
    compare_at(state, at, state->after.heights[vertex], height);
    uint32_t first = after->spokes.items[vertex], spoke = first;
    do {
        if (vertex < mesh_target(after, spoke) && is_in_area(after, spoke))
            TRY(compare_along(state, line_of(state->after, spoke), place));
        spoke = mesh_rotate(after, spoke);
    } while (spoke != first);
    return context_spend(state->context, place.steps);
}

static double negligible_change(surface_view surface) {
    double least = INFINITY, most = -INFINITY;
    for (size_t vertex = 0; vertex < surface.mesh->points.count; vertex++) {
        least = fmin(least, surface.heights[vertex]);
        most = fmax(most, surface.heights[vertex]);
    }
    return NEGLIGIBLE_CHANGE * (most - least) + 0x1p-40 * greater(fabs(least), fabs(most));
}

trigon_status surface_change_report(trigon_context *context, surface_view before, surface_view after,
                                    trigon_warnings *warnings, trigon_height_pairs *pairs) {
    uint32_t start = 0;
    while (start < before.mesh->triangles.count && !triangle_is_real(&before.mesh->triangles.items[start]))
        start++;
    if (start == before.mesh->triangles.count)
        return TRIGON_OK;
    comparison state = {.context = context, .before = before, .after = after};
    SCOPED index_vector vertices = {0};
    TRY(list_vertices(context, after.mesh, &vertices));
    for (uint32_t i = 0, near = edge_of(start, 0); i < vertices.count; i++)
        TRY(compare_round(&state, vertices.items[i], &near));
    if (fabs(state.furthest.kept - state.furthest.other) > negligible_change(before))
        warn_of_heights(warnings, pairs, TRIGON_SURFACE_CHANGED, state.at, state.furthest);
    return TRIGON_OK;
}
