#include "core/mesh/validate.h"
#include "core/exact/predicates.h"
#include "core/mesh/delaunay.h"
#include "core/space/plane.h"

static bool edge_is_in_use(const triangle_mesh *mesh, uint32_t edge) {
    return (edge & 3) < 3 && edge_triangle(edge) < mesh->triangles.count &&
           !triangle_is_free(mesh_face(mesh, edge));
}

static bool is_flat(const triangle_mesh *mesh, uint32_t edge) {
    const uint32_t *at = mesh_face(mesh, edge)->corners;
    return triangle_is_flat(mesh_point(mesh, at[0]), mesh_point(mesh, at[1]), mesh_point(mesh, at[2]));
}

static const char *check_link(const triangle_mesh *mesh, uint32_t edge) {
    uint32_t origin = mesh_origin(mesh, edge), twin = mesh_twin(mesh, edge);
    uint32_t flags = mesh_link(mesh, edge) & EDGE_FLAGS;
    if (origin != MESH_GHOST && (origin >= mesh->points.count || mesh->spokes.items[origin] == TRIGON_NONE))
        return "a corner is not a vertex in use";
    if (!edge_is_in_use(mesh, twin) || mesh_link(mesh, twin) != (edge | flags))
        return "twins do not point at each other with the same flags";
    if (mesh_target(mesh, twin) != origin)
        return "twins join different vertices";
    if (flags == EDGE_ODD || (flags && origin == MESH_GHOST))
        return "an edge has flags that it cannot have";
    if (!flags && triangle_is_real(mesh_face(mesh, edge)) && triangle_is_real(mesh_face(mesh, twin)) &&
        mesh_face(mesh, edge)->label != mesh_face(mesh, twin)->label &&
        !is_flat(mesh, triangle_is_inside(mesh_face(mesh, edge)) ? twin : edge))
        return "the label changes across an unconstrained edge, and not for a sliver";
    return NULL;
}

static const char *check_geometry(const triangle_mesh *mesh, uint32_t edge) {
    uint32_t from = mesh_origin(mesh, edge), to = mesh_target(mesh, edge), apex = mesh_apex(mesh, edge);
    if (from == MESH_GHOST || to == MESH_GHOST)
        return NULL;
    trigon_point a = mesh_point(mesh, from), b = mesh_point(mesh, to);
    if (apex == MESH_GHOST) {
        trigon_point c = mesh_point(mesh, mesh_apex(mesh, mesh_twin(mesh, edge_next(edge))));
        int turn = orientation(a, b, c);
        return turn > 0 || (turn == 0 && !strictly_between(a, c, b)) ? "the hull is not convex" : NULL;
    }
    if (orientation(a, b, mesh_point(mesh, apex)) <= 0)
        return "a triangle is not counter-clockwise";
    return mesh_should_flip(mesh, edge) ? "an edge is neither Delaunay nor constrained" : NULL;
}

static const char *check_counts(const triangle_mesh *mesh) {
    size_t used_vertices = 0, free_slots = 0;
    for (uint32_t vertex = 0; vertex < mesh->spokes.count; vertex++) {
        uint32_t spoke = mesh->spokes.items[vertex];
        if (spoke != TRIGON_NONE && (!edge_is_in_use(mesh, spoke) || mesh_origin(mesh, spoke) != vertex))
            return "a spoke does not leave its vertex";
        used_vertices += spoke != TRIGON_NONE;
    }
    for (size_t slot = 0; slot < mesh->triangles.count; slot++)
        free_slots += triangle_is_free(&mesh->triangles.items[slot]);
    if (free_slots != mesh->free_count)
        return "the count of free slots is wrong";
    for (uint32_t i = 0, slot = mesh->free_slot; i < mesh->free_count; i++) {
        if (slot >= mesh->triangles.count || !triangle_is_free(&mesh->triangles.items[slot]))
            return "the free list holds a triangle in use";
        slot = mesh->triangles.items[slot].next_free;
    }
    /* With the ghost vertex, the mesh is a sphere. */
    size_t expected = used_vertices ? 2 * (used_vertices + 1) - 4 : 0;
    return mesh->triangles.count - free_slots == expected ? NULL : "the Euler count is wrong";
}

const char *mesh_validate(const triangle_mesh *mesh, bool inside_only) {
    const char *fault = check_counts(mesh);
    uint32_t end = edge_of((uint32_t)mesh->triangles.count, 0);
    for (uint32_t edge = 0; edge < end && !fault; edge++)
        if (edge_is_in_use(mesh, edge))
            fault = check_link(mesh, edge);
    for (uint32_t edge = 0; edge < end && !fault; edge++)
        if (edge_is_in_use(mesh, edge) && (!inside_only || triangle_is_inside(mesh_face(mesh, edge))))
            fault = check_geometry(mesh, edge);
    return fault;
}
