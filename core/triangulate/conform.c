/* Conforming Delaunay meshes: constrained edges are split until no triangle's circumcircle holds a vertex.
 *
 * Between two labelled triangles, one in-circle test settles an edge. The triangles outside the area are not
 * kept valid, so the boundary is tested another way. Its edges and the vertices that face them are
 * triangulated afresh without constraints, and an edge passes if it is there. */
#include "core/mesh/delaunay.h"
#include "core/triangulate/refiner.h"
#include "core/triangulate/smooth.h"

/* Each takes a pass over the mesh. One halves every boundary edge that fails, so a few dozen are enough. */
#define MOST_SURVEYS 256

bool refiner_breaks_delaunay(const refiner *state, uint32_t edge) {
    const triangle_mesh *mesh = state->mesh;
    uint32_t twin = mesh_twin(mesh, edge);
    return state->builder->conforming && triangle_is_inside(mesh_face(mesh, edge)) &&
           triangle_is_inside(mesh_face(mesh, twin)) &&
           in_circle(mesh_point(mesh, mesh_origin(mesh, edge)), mesh_point(mesh, mesh_target(mesh, edge)),
                     mesh_point(mesh, mesh_apex(mesh, edge)), mesh_point(mesh, mesh_apex(mesh, twin))) > 0;
}

static trigon_status add_ends(const refiner *state, uint32_t edge, index_vector *ends) {
    TRY(VECTOR_PUSH(state->context, ends, mesh_origin(state->mesh, edge)));
    return VECTOR_PUSH(state->context, ends, mesh_target(state->mesh, edge));
}

/* `boundary` lists half-edges of labelled triangles. */
static trigon_status test_boundary(const refiner *state, const index_vector *boundary, index_vector *failed) {
    const triangle_mesh *mesh = state->mesh;
    SCOPED_BY(mesh_free) triangle_mesh unconstrained = {0};
    SCOPED trigon_point *points = NULL;
    SCOPED uint32_t *vertex_of = NULL;
    TRY(ALLOCATE(state->context, &points, 3 * boundary->count));
    TRY(ALLOCATE(state->context, &vertex_of, 3 * boundary->count));
    for (size_t i = 0; i < boundary->count; i++) {
        points[3 * i] = mesh_point(mesh, mesh_origin(mesh, boundary->items[i]));
        points[3 * i + 1] = mesh_point(mesh, mesh_target(mesh, boundary->items[i]));
        points[3 * i + 2] = mesh_point(mesh, mesh_apex(mesh, boundary->items[i]));
    }
    TRY(mesh_triangulate(state->context, &unconstrained, points, 3 * boundary->count, vertex_of));
    for (size_t i = 0; i < boundary->count; i++)
        if (mesh_find_edge(&unconstrained, vertex_of[3 * i], vertex_of[3 * i + 1]) == TRIGON_NONE)
            TRY(add_ends(state, boundary->items[i], failed));
    return TRIGON_OK;
}

/* Lists the two ends of each constrained edge that is not Delaunay. */
static trigon_status survey(const refiner *state, index_vector *failed) {
    const triangle_mesh *mesh = state->mesh;
    SCOPED index_vector boundary = {0};
    failed->count = 0;
    for (uint32_t slot = 0; slot < mesh->triangles.count; slot++)
        for (uint32_t i = 0; i < 3 && triangle_is_inside(&mesh->triangles.items[slot]); i++) {
            uint32_t edge = edge_of(slot, i), twin = mesh_twin(mesh, edge);
            if (!mesh_is_constrained(mesh, edge))
                continue;
            if (!triangle_is_inside(mesh_face(mesh, twin)))
                TRY(VECTOR_PUSH(state->context, &boundary, edge));
            else if (edge < twin && refiner_breaks_delaunay(state, edge))
                TRY(add_ends(state, edge, failed));
        }
    TRY(context_spend(state->context, mesh->triangles.count));
    return boundary.count > 0 ? test_boundary(state, &boundary, failed) : TRIGON_OK;
}

static trigon_status split_all(refiner *state, const index_vector *ends) {
    for (size_t i = 0; i < ends->count; i += 2) {
        uint32_t edge = mesh_find_edge(state->mesh, ends->items[i], ends->items[i + 1]);
        bool split = false;
        if (edge != TRIGON_NONE)
            TRY(refiner_split_edge(state, edge, 0, &split));
    }
    return refiner_split_suspects(state);
}

trigon_status refiner_conform(refiner *state) {
    mesh_builder *builder = state->builder;
    SCOPED index_vector failed = {0};
    for (size_t before = SIZE_MAX; before != builder->added.count;) {
        before = builder->added.count;
        TRY(survey(state, &failed));
        if (++state->surveys <= MOST_SURVEYS)
            TRY(split_all(state, &failed));
        state->flipped |= before != builder->added.count;
    }
    bool is_last = !state->flipped || builder->room == 0;
    if (is_last && builder->smoothing > 0) {
        TRY(smooth(state->context, builder, builder->smoothing, true));
        builder->smoothing = 0;
        state->flipped = true;
        return refiner_conform(state);
    }
    if (is_last && failed.count > 0)
        state->shortfall = mesh_point(state->mesh, failed.items[0]);
    return TRIGON_OK;
}
