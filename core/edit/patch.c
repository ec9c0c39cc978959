#include "core/edit/patch.h"
#include "core/triangulate/creases.h"
#include "core/triangulate/runs.h"

#include <stdlib.h>

void patch_free(mesh_patch *patch) {
    mesh_builder_free(&patch->builder);
    heights_free(&patch->field);
    trigon_memory_free(patch->live_vertices);
    VECTOR_FREE(&patch->cuts);
}

typedef struct copier {
    trigon_context *context;
    trigon_mesh *mesh;
    mesh_patch *patch;
    uint32_t mark;         /* of the triangles in the patch */
    index_vector slots;    /* of those, the seeds first */
    index_vector vertices; /* their corners, ascending */
    index_vector edges;    /* a half-edge for each edge to be constrained */
} copier;

static void copier_free(copier *state) {
    VECTOR_FREE(&state->slots);
    VECTOR_FREE(&state->vertices);
    VECTOR_FREE(&state->edges);
}

static trigon_status take(copier *state, uint32_t slot) {
    mesh_triangle *triangle = &state->mesh->net.triangles.items[slot];
    if (!triangle_is_inside(triangle) || triangle->mark == state->mark)
        return TRIGON_OK;
    triangle->mark = state->mark;
    TRY(VECTOR_APPEND(state->context, &state->vertices, triangle->corners, 3));
    TRY(context_spend(state->context, 16));
    return VECTOR_PUSH(state->context, &state->slots, slot);
}

static trigon_status gather_triangles(copier *state, const index_vector *seeds, size_t size) {
    for (size_t i = 0; i < seeds->count; i++)
        TRY(take(state, seeds->items[i]));
    for (uint32_t slot = 0; size == SIZE_MAX && slot < state->mesh->net.triangles.count; slot++)
        TRY(take(state, slot));
    for (size_t head = 0; head < state->slots.count && state->slots.count < size; head++)
        for (uint32_t i = 0; i < 3; i++)
            TRY(take(state,
                     edge_triangle(mesh_twin(&state->mesh->net, edge_of(state->slots.items[head], i)))));
    index_vector_make_set(&state->vertices);
    return TRIGON_OK;
}

static bool is_crease(const trigon_mesh *mesh, uint32_t edge) {
    const triangle_mesh *net = &mesh->net;
    const uint32_t at[4] = {mesh_origin(net, edge), mesh_target(net, edge), mesh_apex(net, edge),
                            mesh_apex(net, mesh_twin(net, edge))};
    trigon_point corners[4];
    double heights[4];
    for (int i = 0; i < 4; i++) {
        corners[i] = mesh_point(net, at[i]);
        heights[i] = mesh->records.items[at[i]].height;
    }
    return !corners_are_coplanar(corners, heights);
}

static bool is_in_patch(const copier *state, uint32_t edge) {
    const mesh_triangle *triangle = mesh_face(&state->mesh->net, edge);
    return triangle_is_inside(triangle) && triangle->mark == state->mark;
}

static trigon_status gather_edges(copier *state, bool with_creases) {
    const triangle_mesh *net = &state->mesh->net;
    for (size_t i = 0; i < 3 * state->slots.count; i++) {
        uint32_t edge = edge_of(state->slots.items[i / 3], (uint32_t)(i % 3)), twin = mesh_twin(net, edge);
        if (!is_in_patch(state, twin) ||
            (mesh_origin(net, edge) < mesh_origin(net, twin) &&
             (mesh_is_constrained(net, edge) || (with_creases && is_crease(state->mesh, edge)))))
            TRY(VECTOR_PUSH(state->context, &state->edges, edge));
    }
    return TRIGON_OK;
}

/* The index of a live vertex in state->vertices. */
static uint32_t point_of(const copier *state, uint32_t vertex) {
    size_t low = 0;
    for (size_t high = state->vertices.count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        *(state->vertices.items[middle] <= vertex ? &low : &high) = middle;
    }
    return (uint32_t)low;
}

static uint32_t copy_of(const copier *state, uint32_t vertex) {
    return state->patch->builder.area.vertex_of.items[point_of(state, vertex)];
}

/* The same vertices and constraints have the same triangles. */
static trigon_status triangulate(const copier *state) {
    const triangle_mesh *net = &state->mesh->net;
    SCOPED trigon_point *points = NULL;
    SCOPED uint32_t *ends = NULL;
    TRY(ALLOCATE(state->context, &points, state->vertices.count));
    TRY(ALLOCATE(state->context, &ends, 2 * state->edges.count));
    for (size_t i = 0; i < state->vertices.count; i++)
        points[i] = mesh_point(net, state->vertices.items[i]);
    for (size_t i = 0; i < state->edges.count; i++) {
        ends[2 * i] = point_of(state, mesh_origin(net, state->edges.items[i]));
        ends[2 * i + 1] = point_of(state, mesh_target(net, state->edges.items[i]));
    }
    arrangement_input input = {.points = points, state->vertices.count, ends, state->edges.count};
    return arrangement_build(state->context, &state->patch->builder.area, &input, &(trigon_warnings){0});
}

static trigon_status copy_vertices(const copier *state) {
    mesh_patch *patch = state->patch;
    size_t count = state->vertices.count;
    TRY(ALLOCATE(state->context, &patch->live_vertices, count));
    if (state->mesh->summary.has_heights)
        TRY(VECTOR_RESIZE(state->context, &patch->field.heights, count));
    for (size_t i = 0; i < count; i++) {
        uint32_t copy = patch->builder.area.vertex_of.items[i];
        patch->live_vertices[copy] = state->vertices.items[i];
        if (patch->field.heights.count)
            patch->field.heights.items[copy] = state->mesh->records.items[state->vertices.items[i]].height;
    }
    return TRIGON_OK;
}

static trigon_status copy_labels(const copier *state, size_t seed_count) {
    mesh_builder *builder = &state->patch->builder;
    TRY(ALLOCATE_ZEROED(state->context, &builder->is_disturbed, state->vertices.count));
    for (size_t i = 0; i < state->slots.count; i++) {
        const mesh_triangle *triangle = &state->mesh->net.triangles.items[state->slots.items[i]];
        uint32_t edge = mesh_find_edge(&builder->area.mesh, copy_of(state, triangle->corners[0]),
                                       copy_of(state, triangle->corners[1]));
        ASSERT(edge != TRIGON_NONE);
        mesh_triangle *copy = mesh_face(&builder->area.mesh, edge);
        copy->label = triangle->label;
        for (int corner = 0; corner < 3 && i < seed_count; corner++)
            builder->is_disturbed[copy->corners[corner]] = true;
    }
    return TRIGON_OK;
}

static trigon_status sort_edges(const copier *state) {
    const triangle_mesh *net = &state->mesh->net;
    mesh_patch *patch = state->patch;
    for (size_t i = 0; i < state->edges.count; i++) {
        uint32_t edge = state->edges.items[i], twin = mesh_twin(net, edge);
        mesh_segment *subsegment = &patch->builder.area.subsegments.items[i];
        if (!mesh_is_constrained(net, edge))
            subsegment->source = TRIGON_NONE;
        if (triangle_is_inside(mesh_face(net, twin)) && !is_in_patch(state, twin))
            TRY(VECTOR_PUSH(state->context, &patch->cuts, *subsegment));
    }
    return TRIGON_OK;
}

trigon_status patch_copy(trigon_context *context, trigon_mesh *mesh, const index_vector *seeds, size_t size,
                         bool keeps_surface, mesh_patch *patch) {
    SCOPED_BY(copier_free) copier state = {context, mesh, patch, .mark = ++mesh->last_mark};
    TRY(gather_triangles(&state, seeds, size));
    TRY(gather_edges(&state, keeps_surface && mesh->summary.has_heights));
    TRY(triangulate(&state));
    TRY(copy_vertices(&state));
    TRY(copy_labels(&state, seeds->count));
    TRY(sort_edges(&state));
    TRY(mesh_builder_start(context, &patch->builder));
    return runs_find(context, &patch->builder);
}

bool patch_was_wide_enough(const mesh_patch *patch) {
    const triangle_mesh *mesh = &patch->builder.area.mesh;
    for (size_t i = 0; i < patch->cuts.count; i++) {
        uint32_t edge = mesh_find_edge(mesh, patch->cuts.items[i].from, patch->cuts.items[i].to);
        if (edge == TRIGON_NONE || mesh_apex(mesh, edge) >= patch->builder.given_vertices)
            return false;
    }
    return true;
}
