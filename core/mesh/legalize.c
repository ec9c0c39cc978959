/* Making a mesh Delaunay again by Lawson's flips. */
#include "core/mesh/delaunay.h"

#include "core/exact/predicates.h"
#include "core/mesh/journal.h"

bool mesh_should_flip(const triangle_mesh *mesh, uint32_t edge) {
    if (mesh_is_constrained(mesh, edge) || !triangle_is_real(mesh_face(mesh, edge)))
        return false;
    const uint32_t *corners = mesh_face(mesh, edge)->corners, apex = mesh_apex(mesh, mesh_twin(mesh, edge));
    return apex != MESH_GHOST && circle_holds(mesh_point(mesh, corners[0]), mesh_point(mesh, corners[1]),
                                              mesh_point(mesh, corners[2]), mesh_point(mesh, apex));
}

trigon_status mesh_flip_next(trigon_context *context, triangle_mesh *mesh, uint32_t made[2], bool *flipped) {
    index_vector *pending = &mesh->pending;
    *flipped = false;
    while (pending->count > 0 && !*flipped) {
        uint32_t edge = pending->items[--pending->count];
        if (!mesh_should_flip(mesh, edge))
            continue;
        TRY(context_spend(context, 4));
        TRY(VECTOR_RESERVE(context, pending, pending->count + 4));
        made[0] = edge_triangle(edge);
        made[1] = edge_triangle(mesh_twin(mesh, edge));
        TRY(mesh_keep_patch(context, mesh, made, 2, 0));
        mesh_flip(mesh, edge);
        for (uint32_t i = 0; i < 4; i++)
            pending->items[pending->count++] = edge_of(made[i / 2], i % 2);
        *flipped = true;
    }
    return TRIGON_OK;
}

trigon_status mesh_legalize(trigon_context *context, triangle_mesh *mesh) {
    uint32_t made[2];
    for (bool flipped = true; flipped;)
        TRY(mesh_flip_next(context, mesh, made, &flipped));
    return TRIGON_OK;
}
