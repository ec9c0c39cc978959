/* Finding a point in a triangulation by walking toward it. */
#ifndef TRIGON_MESH_WALK_H
#define TRIGON_MESH_WALK_H

#include "core/exact/predicates.h"
#include "core/mesh/mesh.h"

typedef enum place_kind {
    PLACE_FACE,   /* strictly inside the half-edge's triangle */
    PLACE_EDGE,   /* between the half-edge's ends */
    PLACE_VERTEX, /* at its origin */
    PLACE_BEYOND, /* outside the hull, strictly left of the half-edge, whose triangle is a ghost */
} place_kind;

typedef struct mesh_place {
    place_kind kind;
    uint32_t edge;  /* of a real triangle, but for PLACE_BEYOND */
    uint32_t steps; /* triangles visited */
} mesh_place;

/* The place of a point that is right of none of a triangle's edges, given its sides of them. */
static inline mesh_place place_within(uint32_t edge, int side, int next_side, int previous_side,
                                      uint32_t steps) {
    if (side & next_side & previous_side)
        return (mesh_place){PLACE_FACE, edge, steps};
    if (side == 0 && next_side != 0)
        return (mesh_place){previous_side ? PLACE_EDGE : PLACE_VERTEX, edge, steps};
    if (next_side == 0 && previous_side != 0)
        return (mesh_place){side ? PLACE_EDGE : PLACE_VERTEX, edge_next(edge), steps};
    return (mesh_place){next_side ? PLACE_EDGE : PLACE_VERTEX, edge_previous(edge), steps};
}

/* The remembering stochastic walk of Devillers, Pion and Teillaud. It starts from any half-edge in use and
 * only reads the mesh. Where two edges lead toward the point, a fixed pseudo-random sequence picks one, since
 * a fixed rule can cycle for ever among constrained edges. */
static inline mesh_place mesh_walk(const triangle_mesh *mesh, uint32_t edge, trigon_point point) {
    while ((mesh_origin(mesh, edge) | mesh_target(mesh, edge)) == MESH_GHOST)
        edge = edge_next(edge);
    trigon_point a = mesh_point(mesh, mesh_origin(mesh, edge)), b = mesh_point(mesh, mesh_target(mesh, edge));
    int side = orientation(a, b, point);
    if (side < 0 || (side == 0 && mesh_apex(mesh, edge) == MESH_GHOST)) {
        trigon_point old_a = a;
        a = b;
        b = old_a;
        edge = mesh_twin(mesh, edge);
        side = -side;
    }
    for (uint32_t steps = 1, chance = 1;; steps++, side = 1) {
        uint32_t apex = mesh_apex(mesh, edge);
        if (apex == MESH_GHOST)
            return (mesh_place){PLACE_BEYOND, edge, steps};
        trigon_point c = mesh_point(mesh, apex);
        int next_side = orientation(point, b, c), previous_side = orientation(point, c, a);
        if ((next_side | previous_side) >= 0)
            return place_within(edge, side, next_side, previous_side, steps);
        chance = chance * 747796405U + 2891336453U;
        if ((next_side < 0) & ((previous_side >= 0) | (chance >> 31))) {
            edge = mesh_twin(mesh, edge_next(edge));
            a = c;
        } else {
            edge = mesh_twin(mesh, edge_previous(edge));
            b = c;
        }
    }
}

#endif
