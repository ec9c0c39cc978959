/* The merge step of Guibas and Stolfi's divide and conquer. The gap between the two triangulations is made of
 * ghost triangles, so every step is a flip. Flipping an edge that borders the gap deletes its real triangle.
 * Flipping an edge to the ghost vertex adds a triangle across the gap. */
#include "core/mesh/stitch.h"
#include "core/exact/predicates.h"
#include "core/mesh/hull.h"

static uint32_t hull_leaving(const triangle_mesh *mesh, uint32_t vertex) {
    uint32_t edge = mesh->spokes.items[vertex];
    while (mesh_apex(mesh, edge) != MESH_GHOST)
        edge = mesh_rotate(mesh, edge);
    return edge;
}

static trigon_point start_of(const triangle_mesh *mesh, uint32_t edge) {
    return mesh_point(mesh, mesh_origin(mesh, edge));
}

/* Joins the two by their lower tangent, and returns its half-edge from left to right. */
static uint32_t lay_tangent(triangle_mesh *mesh, uint32_t left, uint32_t right) {
    for (;;) {
        trigon_point from = start_of(mesh, left), to = start_of(mesh, right);
        if (orientation(from, to, start_of(mesh, edge_next(left))) < 0)
            left = hull_next(mesh, left);
        else if (orientation(from, to, start_of(mesh, hull_previous(mesh, right))) < 0)
            right = hull_previous(mesh, right);
        else
            break;
    }
    uint32_t below = mesh_take_slot(mesh), above = mesh_take_slot(mesh);
    uint32_t left_arrival = hull_previous(mesh, left), right_arrival = hull_previous(mesh, right);
    mesh_set_triangle(mesh, below, mesh_origin(mesh, right), mesh_origin(mesh, left), MESH_GHOST,
                      TRIGON_NONE);
    mesh_set_triangle(mesh, above, mesh_origin(mesh, left), mesh_origin(mesh, right), MESH_GHOST,
                      TRIGON_NONE);
    mesh_join(mesh, edge_of(below, 0), edge_of(above, 0));
    mesh_join(mesh, edge_of(below, 1), edge_previous(left));
    mesh_join(mesh, edge_of(below, 2), edge_next(right_arrival));
    mesh_join(mesh, edge_of(above, 1), edge_previous(right));
    mesh_join(mesh, edge_of(above, 2), edge_next(left_arrival));
    return edge_of(above, 0);
}

/* On one side, deletes the edges that fail the in-circle test against the base edge. Returns that side's
 * candidate for the next triangle, or TRIGON_NONE if it has no vertex above the base. */
static uint32_t find_candidate(triangle_mesh *mesh, uint32_t base, bool on_left, size_t *steps) {
    trigon_point from = start_of(mesh, base), to = start_of(mesh, edge_next(base));
    for (;; ++*steps) {
        uint32_t side = on_left ? hull_previous(mesh, base) : hull_next(mesh, base);
        uint32_t offered = on_left ? mesh_origin(mesh, side) : mesh_target(mesh, side);
        uint32_t behind = mesh_apex(mesh, mesh_twin(mesh, side));
        if (orientation(from, to, mesh_point(mesh, offered)) <= 0)
            return TRIGON_NONE;
        if (behind == MESH_GHOST ||
            !circle_holds(from, to, mesh_point(mesh, offered), mesh_point(mesh, behind)))
            return offered;
        mesh_flip(mesh, side);
    }
}

trigon_status mesh_stitch(trigon_context *context, triangle_mesh *mesh, uint32_t left, uint32_t right) {
    uint32_t base = lay_tangent(mesh, hull_leaving(mesh, left), hull_leaving(mesh, right));
    for (;;) {
        size_t steps = 4;
        left = find_candidate(mesh, base, true, &steps);
        right = find_candidate(mesh, base, false, &steps);
        if ((left & right) == TRIGON_NONE)
            return TRIGON_OK;
        bool takes_right =
            left == TRIGON_NONE ||
            (right != TRIGON_NONE && circle_holds(start_of(mesh, base), start_of(mesh, edge_next(base)),
                                                  mesh_point(mesh, left), mesh_point(mesh, right)));
        uint32_t spoke = takes_right ? edge_next(base) : edge_previous(base);
        base = edge_of(edge_triangle(takes_right ? mesh_twin(mesh, spoke) : spoke), 2);
        mesh_flip(mesh, spoke);
        TRY(context_spend(context, steps));
    }
}
