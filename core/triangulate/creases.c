#include "core/triangulate/creases.h"
#include "core/exact/crossing.h"
#include "core/mesh/surface.h"
#include "core/space/box_tree.h"
#include "core/space/hilbert.h"

/* A change of under this share of the range of heights is not reported. */
#define NEGLIGIBLE_CHANGE 1e-6

/* The volume that the corners span is compared with what a few ulps of each coordinate can give it. */
bool corners_are_coplanar(const trigon_point corners[4], const double heights[4]) {
    double volume = 0, length = 0, rise = 0, magnitude = fabs(heights[3]);
    for (int i = 0; i < 3; i++) {
        volume += (heights[i] - heights[3]) * point_cross(point_minus(corners[(i + 1) % 3], corners[3]),
                                                          point_minus(corners[(i + 2) % 3], corners[3]));
        length = greater(length, point_length(point_minus(corners[i], corners[3])));
        rise = greater(rise, fabs(heights[i] - heights[3]));
        magnitude = greater(magnitude, fabs(heights[i]));
    }
    return fabs(volume) <=
           0x1p-49 * length * (magnitude * length + rise * box_magnitude(box_of_points(corners, 4)));
}

static bool is_crease(const triangle_mesh *mesh, const double *heights, uint32_t edge) {
    const uint32_t at[4] = {mesh_origin(mesh, edge), mesh_target(mesh, edge), mesh_apex(mesh, edge),
                            mesh_apex(mesh, mesh_twin(mesh, edge))};
    trigon_point corners[4];
    double levels[4];
    for (int i = 0; i < 4; i++) {
        corners[i] = mesh_point(mesh, at[i]);
        levels[i] = heights[at[i]];
    }
    return !corners_are_coplanar(corners, levels);
}

trigon_status creases_list(trigon_context *context, const triangle_mesh *mesh, const double *heights,
                           index_vector *edges) {
    for (uint32_t slot = 0; slot < mesh->triangles.count; slot++) {
        for (uint32_t i = 0; i < 3 && triangle_is_inside(&mesh->triangles.items[slot]); i++) {
            uint32_t edge = edge_of(slot, i), twin = mesh_twin(mesh, edge);
            if (!triangle_is_inside(mesh_face(mesh, twin)) || (edge < twin && is_crease(mesh, heights, edge)))
                TRY(VECTOR_PUSH(context, edges, edge));
        }
        TRY(context_spend(context, 3));
    }
    return TRIGON_OK;
}

static bool needs_constraint(const triangle_mesh *mesh, uint32_t from, uint32_t to) {
    uint32_t edge = mesh_find_edge(mesh, from, to);
    return edge != TRIGON_NONE && triangle_is_inside(mesh_face(mesh, edge)) &&
           triangle_is_inside(mesh_face(mesh, mesh_twin(mesh, edge))) &&
           circle_holds(mesh_point(mesh, from), mesh_point(mesh, to), mesh_point(mesh, mesh_apex(mesh, edge)),
                        mesh_point(mesh, mesh_apex(mesh, mesh_twin(mesh, edge))));
}

trigon_status creases_list_needed(trigon_context *context, const mesh_builder *builder,
                                  mesh_segment_vector *needed) {
    for (uint32_t index = 0; index < builder->area.subsegments.count; index++) {
        mesh_segment whole = builder->area.subsegments.items[index];
        if (whole.source != TRIGON_NONE || subsegment_map_find(&builder->map, whole.from, whole.to) != index)
            continue;
        for (uint32_t from = whole.from, to = builder->second_vertex[index]; from != whole.to;
             from = to, to = to == whole.to ? to : builder_added(builder, to)->next) {
            if (needs_constraint(&builder->area.mesh, from, to))
                TRY(VECTOR_PUSH(context, needed, (mesh_segment){from, to, TRIGON_NONE}));
            TRY(context_spend(context, 8));
        }
    }
    return TRIGON_OK;
}

/* Two surfaces are furthest apart at a vertex of one, or where an edge crosses a crease. */
typedef struct comparison {
    trigon_context *context;
    surface_view before, after;
    uint32_t *holders;    /* for each vertex of `after`, the triangle of `before` that it is strictly in */
    uint32_t *successors; /* for each vertex of `before`, that of `after` at its place */
    index_vector lost;    /* the creases of `before` that are no edges of `after` */
    box_tree tree;        /* of those */
    index_vector found;
    trigon_point at;
    trigon_height_pair furthest;
} comparison;

static void comparison_free(comparison *state) {
    trigon_memory_free(state->holders);
    trigon_memory_free(state->successors);
    VECTOR_FREE(&state->lost);
    box_tree_free(&state->tree);
    VECTOR_FREE(&state->found);
}

static void compare_at(comparison *state, trigon_point at, double after, double before) {
    if (fabs(after - before) > fabs(state->furthest.kept - state->furthest.other)) {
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

static trigon_status compare_vertices(comparison *state, uint32_t near) {
    const triangle_mesh *before = state->before.mesh, *after = state->after.mesh;
    SCOPED index_vector vertices = {0};
    TRY(list_vertices(state->context, after, &vertices));
    TRY(ALLOCATE(state->context, &state->holders, after->points.count));
    TRY(ALLOCATE(state->context, &state->successors, before->points.count));
    memset(state->successors, 0xFF, before->points.count * sizeof *state->successors);
    for (size_t i = 0; i < vertices.count; i++) {
        uint32_t vertex = vertices.items[i];
        trigon_point at = mesh_point(after, vertex);
        mesh_place place = mesh_walk(before, near, at);
        near = place.edge;
        state->holders[vertex] = place.kind == PLACE_FACE ? edge_triangle(near) : TRIGON_NONE;
        TRY(context_spend(state->context, place.steps));
        if (place.kind == PLACE_VERTEX) {
            state->successors[mesh_origin(before, near)] = vertex;
            compare_at(state, at, state->after.heights[vertex],
                       state->before.heights[mesh_origin(before, near)]);
        } else if (has_height(before, place)) {
            double height = NAN;
            TRY(surface_height_near(state->context, before, state->before.heights, at, &near, &height));
            compare_at(state, at, state->after.heights[vertex], height);
        }
    }
    return TRIGON_OK;
}

static trigon_status index_lost_creases(comparison *state) {
    const triangle_mesh *before = state->before.mesh;
    SCOPED index_vector creases = {0};
    SCOPED VECTOR(trigon_box) boxes = {0};
    TRY(creases_list(state->context, before, state->before.heights, &creases));
    for (size_t i = 0; i < creases.count; i++) {
        uint32_t edge = creases.items[i], from = state->successors[mesh_origin(before, edge)],
                 to = state->successors[mesh_target(before, edge)];
        if (from != TRIGON_NONE && to != TRIGON_NONE &&
            mesh_find_edge(state->after.mesh, from, to) != TRIGON_NONE)
            continue;
        sloped_line line = line_of(state->before, edge);
        TRY(VECTOR_PUSH(state->context, &state->lost, edge));
        TRY(VECTOR_PUSH(state->context, &boxes, box_of_segment(line.from, line.to)));
    }
    return box_tree_build(state->context, boxes.items, boxes.count, &state->tree);
}

static trigon_status compare_along(comparison *state, uint32_t edge) {
    uint32_t holder = state->holders[mesh_origin(state->after.mesh, edge)];
    if (holder != TRIGON_NONE && holder == state->holders[mesh_target(state->after.mesh, edge)])
        return TRIGON_OK;
    sloped_line line = line_of(state->after, edge);
    TRY(box_tree_find_along(state->context, &state->tree, line.from, line.to, &state->found));
    for (size_t i = 0; i < state->found.count; i++) {
        sloped_line crease = line_of(state->before, state->lost.items[state->found.items[i]]);
        if (!segments_cross(line.from, line.to, crease.from, crease.to))
            continue;
        trigon_point at = crossing_point(line.from, line.to, crease.from, crease.to);
        compare_at(state, at, sloped_line_height(line, at), sloped_line_height(crease, at));
    }
    return context_spend(state->context, 4 * state->found.count);
}

static double negligible_change(surface_view surface) {
    double least = INFINITY, most = -INFINITY;
    for (size_t vertex = 0; vertex < surface.mesh->points.count; vertex++) {
        least = fmin(least, surface.heights[vertex]);
        most = fmax(most, surface.heights[vertex]);
    }
    return NEGLIGIBLE_CHANGE * (most - least) + 0x1p-40 * greater(fabs(least), fabs(most));
}

trigon_status creases_report_change(trigon_context *context, surface_view before, surface_view after,
                                    trigon_warnings *warnings, trigon_height_pairs *pairs) {
    uint32_t start = 0;
    while (start < before.mesh->triangles.count && !triangle_is_real(&before.mesh->triangles.items[start]))
        start++;
    if (start == before.mesh->triangles.count)
        return TRIGON_OK;
    SCOPED_BY(comparison_free) comparison state = {.context = context, .before = before, .after = after};
    TRY(compare_vertices(&state, edge_of(start, 0)));
    TRY(index_lost_creases(&state));
    for (uint32_t slot = 0; state.lost.count > 0 && slot < after.mesh->triangles.count; slot++)
        for (uint32_t i = 0; i < 3 && triangle_is_inside(&after.mesh->triangles.items[slot]); i++) {
            uint32_t edge = edge_of(slot, i), twin = mesh_twin(after.mesh, edge);
            if (edge < twin || !triangle_is_inside(mesh_face(after.mesh, twin)))
                TRY(compare_along(&state, edge));
        }
    if (fabs(state.furthest.kept - state.furthest.other) > negligible_change(before))
        warn_of_heights(warnings, pairs, TRIGON_SURFACE_CHANGED, state.at, state.furthest);
    return TRIGON_OK;
}
