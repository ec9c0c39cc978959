#include "core/triangulate/peel.h"
#include "core/arrangement/subsegment_map.h"
#include "core/exact/coordinates.h"
#include "core/exact/distance.h"

typedef struct {
    arrangement *area;
    subsegment_map map;
    size_t segment_count;
    double max_edge;
    index_vector peeled; /* slots */
} peeler;

static void peeler_free(peeler *state) {
    subsegment_map_free(&state->map);
    VECTOR_FREE(&state->peeled);
}

/* Of the subsegments on an edge, those of segments come first. */
static bool is_segment(const peeler *state, uint32_t edge) {
    const arrangement *area = state->area;
    if (!mesh_is_constrained(&area->mesh, edge))
        return false;
    uint32_t first =
        subsegment_map_find(&state->map, mesh_origin(&area->mesh, edge), mesh_target(&area->mesh, edge));
    uint32_t source = area->subsegments.items[first].source;
    return source != TRIGON_NONE && area->edges.items[source].source < state->segment_count;
}

static bool is_long(const peeler *state, uint32_t edge) {
    const triangle_mesh *mesh = &state->area->mesh;
    return distance_sign(mesh_point(mesh, mesh_origin(mesh, edge)), mesh_point(mesh, mesh_target(mesh, edge)),
                         state->max_edge, 0) > 0 &&
           !is_segment(state, edge);
}

/* The other side of the half-edge is outside. */
static trigon_status enter(trigon_context *context, peeler *state, uint32_t edge) {
    mesh_triangle *triangle = mesh_face(&state->area->mesh, edge);
    if (!triangle_is_inside(triangle) || is_segment(state, edge) ||
        !(is_long(state, edge) || is_long(state, edge_next(edge)) || is_long(state, edge_previous(edge))))
        return TRIGON_OK;
    triangle->label = TRIGON_NONE;
    return VECTOR_PUSH(context, &state->peeled, edge_triangle(edge));
}

static trigon_status spread(trigon_context *context, peeler *state, uint32_t slot) {
    for (uint32_t i = 0; i < 3; i++)
        TRY(enter(context, state, mesh_twin(&state->area->mesh, edge_of(slot, i))));
    return context_spend(context, 4);
}

static trigon_status constrain_outline(trigon_context *context, arrangement *area, size_t *left) {
    triangle_mesh *mesh = &area->mesh;
    for (uint32_t slot = 0; slot < mesh->triangles.count; slot++) {
        if (!triangle_is_inside(&mesh->triangles.items[slot]))
            continue;
        ++*left;
        for (uint32_t i = 0; i < 3; i++) {
            uint32_t edge = edge_of(slot, i);
            if (triangle_is_inside(mesh_face(mesh, mesh_twin(mesh, edge))))
                continue;
            mesh_join(mesh, edge, mesh_link(mesh, edge) | EDGE_CONSTRAINED);
            TRY(VECTOR_PUSH(context, &area->subsegments,
                            (mesh_segment){mesh_origin(mesh, edge), mesh_target(mesh, edge), TRIGON_NONE}));
        }
    }
    return context_spend(context, mesh->triangles.count);
}

trigon_status peel(trigon_context *context, arrangement *area, size_t segment_count, double max_edge) {
    const triangle_mesh *mesh = &area->mesh;
    SCOPED_BY(peeler_free)
    peeler state = {.area = area, .segment_count = segment_count, .max_edge = coordinate_flush(max_edge)};
    TRY(subsegment_map_build(context, &area->subsegments, &state.map));
    size_t peeled = 0, left = 0;
    for (uint32_t slot = 0; slot < mesh->triangles.count; slot++) {
        const mesh_triangle *triangle = &mesh->triangles.items[slot];
        if (!triangle_is_inside(triangle) && !triangle_is_free(triangle))
            TRY(spread(context, &state, slot));
        for (; state.peeled.count > 0; peeled++)
            TRY(spread(context, &state, state.peeled.items[--state.peeled.count]));
    }
    TRY(constrain_outline(context, area, &left));
    if (peeled > 0 && left == 0)
        return CONTEXT_FAIL(context, TRIGON_UNSUPPORTED,
                            "every triangle has an edge longer than `max_edge`, %.10g, so none would be left",
                            max_edge);
    return TRIGON_OK;
}
