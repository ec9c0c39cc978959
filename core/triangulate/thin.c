#include "core/triangulate/thin.h"
#include "core/mesh/delaunay.h"
#include "core/mesh/hull.h"
#include "core/triangulate/thinner.h"

#include <string.h>

static void thinner_free(thinner *state) {
    mesh_free(&state->mesh);
    trigon_memory_free(state->first);
    trigon_memory_free(state->next);
    VECTOR_FREE(&state->inserted);
}

typedef enum {
    ROLE_OUTSIDE,
    ROLE_CANDIDATE,
    ROLE_FIXED
} vertex_role;

/* The corners of the hull are fixed, but not the vertices along its straight sides. */
static void assign_roles(const arrangement *area, uint8_t *roles) {
    const triangle_mesh *mesh = &area->mesh;
    for (uint32_t slot = 0; slot < mesh->triangles.count; slot++)
        for (uint32_t i = 0; i < 3 && triangle_is_inside(&mesh->triangles.items[slot]); i++)
            roles[mesh->triangles.items[slot].corners[i]] = ROLE_CANDIDATE;
    for (uint32_t slot = 0; slot < mesh->triangles.count; slot++)
        for (uint32_t i = 0; i < 3 && !triangle_is_free(&mesh->triangles.items[slot]); i++) {
            uint32_t edge = edge_of(slot, i), corner = mesh_target(mesh, edge);
            if (mesh_apex(mesh, edge) == MESH_GHOST &&
                orientation(mesh_point(mesh, mesh_origin(mesh, edge)), mesh_point(mesh, corner),
                            mesh_point(mesh, mesh_target(mesh, hull_next(mesh, edge)))) != 0)
                roles[corner] = ROLE_FIXED;
        }
    for (size_t i = 0; i < area->subsegments.count; i++)
        roles[area->subsegments.items[i].from] = roles[area->subsegments.items[i].to] = ROLE_FIXED;
}

/* Triangulates the fixed vertices, under the numbers that they have in the full mesh. */
static trigon_status triangulate_fixed(trigon_context *context, const triangle_mesh *full,
                                       const index_vector *fixed, triangle_mesh *mesh) {
    SCOPED trigon_point *points = NULL;
    SCOPED uint32_t *vertex_of = NULL;
    SCOPED uint32_t *numbers = NULL;
    TRY(ALLOCATE(context, &points, fixed->count));
    TRY(ALLOCATE(context, &vertex_of, fixed->count));
    TRY(ALLOCATE(context, &numbers, fixed->count));
    for (size_t i = 0; i < fixed->count; i++)
        points[i] = mesh_point(full, fixed->items[i]);
    TRY(mesh_triangulate(context, mesh, points, fixed->count, vertex_of));
    for (size_t i = 0; i < fixed->count; i++)
        numbers[vertex_of[i]] = fixed->items[i];
    mesh->points.count = 0;
    TRY(VECTOR_APPEND(context, &mesh->points, full->points.items, full->points.count));
    TRY(VECTOR_RESIZE(context, &mesh->spokes, full->points.count));
    memset(mesh->spokes.items, 0xFF, mesh->spokes.count * sizeof *mesh->spokes.items);
    for (uint32_t slot = 0; slot < mesh->triangles.count; slot++)
        for (uint32_t i = 0; i < 3; i++) {
            uint32_t *corner = &mesh->triangles.items[slot].corners[i];
            if (*corner == MESH_GHOST)
                continue;
            *corner = numbers[*corner];
            mesh->spokes.items[*corner] = edge_of(slot, i);
        }
    return TRIGON_OK;
}

/* No subsegment crosses another or passes through a vertex, so they stay as they are. */
static trigon_status start_mesh(thinner *state, arrangement *area, index_vector *candidates) {
    trigon_context *context = state->context;
    size_t count = area->mesh.points.count;
    SCOPED uint8_t *roles = NULL;
    SCOPED index_vector fixed = {0};
    TRY(ALLOCATE_ZEROED(context, &roles, count));
    TRY(VECTOR_RESERVE(context, &fixed, 3));
    TRY(VECTOR_RESERVE(context, candidates, count));
    assign_roles(area, roles);
    for (uint32_t vertex = 0; vertex < count; vertex++)
        if (roles[vertex] == ROLE_FIXED)
            TRY(VECTOR_PUSH(context, &fixed, vertex));
        else if (roles[vertex] == ROLE_CANDIDATE)
            candidates->items[candidates->count++] = vertex;
    TRY(triangulate_fixed(context, &area->mesh, &fixed, &state->mesh));
    constraint_set set = {&area->subsegments, TRIGON_NONE, &area->blocked, false, 0};
    TRY(mesh_constrain(context, &state->mesh, &set));
    size_t most_slots = state->mesh.triangles.count + 2 * candidates->count;
    TRY(ALLOCATE(context, &state->next, count));
    TRY(ALLOCATE(context, &state->first, most_slots));
    memset(state->first, 0xFF, most_slots * sizeof *state->first);
    return TRIGON_OK;
}

/* Gives a label to the triangle of a half-edge, and to all that no constraint parts from it. */
static trigon_status flood(trigon_context *context, triangle_mesh *mesh, uint32_t start, uint32_t label) {
    mesh->pending.count = 0;
    TRY(VECTOR_PUSH(context, &mesh->pending, start));
    while (mesh->pending.count > 0) {
        mesh_triangle *triangle = mesh_face(mesh, mesh->pending.items[--mesh->pending.count]);
        if (!triangle_is_real(triangle) || triangle->label == label)
            continue;
        triangle->label = label;
        for (uint32_t i = 0; i < 3; i++)
            if (!(triangle->twins[i] & EDGE_CONSTRAINED))
                TRY(VECTOR_PUSH(context, &mesh->pending, triangle->twins[i]));
        TRY(context_spend(context, 3));
    }
    return TRIGON_OK;
}

/* With no subsegments, all triangles have one label. */
static trigon_status copy_labels(trigon_context *context, const arrangement *area, triangle_mesh *mesh) {
    if (area->subsegments.count == 0)
        return flood(context, mesh, edge_of(thinner_first_slot(mesh), 0),
                     area->mesh.triangles.items[thinner_first_slot(&area->mesh)].label);
    for (size_t i = 0; i < 2 * area->subsegments.count; i++) {
        mesh_segment line = area->subsegments.items[i / 2];
        uint32_t from = i % 2 ? line.to : line.from, to = i % 2 ? line.from : line.to;
        const mesh_triangle *was = mesh_face(&area->mesh, mesh_find_edge(&area->mesh, from, to));
        if (triangle_is_inside(was))
            TRY(flood(context, mesh, mesh_find_edge(mesh, from, to), was->label));
    }
    return TRIGON_OK;
}

trigon_status thin(trigon_context *context, arrangement *area, const double *heights, double max_error) {
    SCOPED_BY(thinner_free) thinner state = {.context = context, .heights = heights, .max_error = max_error};
    SCOPED index_vector candidates = {0};
    TRY(start_mesh(&state, area, &candidates));
    TRY(thinner_insert(&state, &candidates));
    TRY(thinner_prune(&state));
    TRY(mesh_sort_triangles(context, &state.mesh));
    TRY(copy_labels(context, area, &state.mesh));
    triangle_mesh full = area->mesh;
    area->mesh = state.mesh;
    state.mesh = full;
    return TRIGON_OK;
}
