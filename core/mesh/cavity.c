#include "core/mesh/cavity.h"
#include "core/base/assert.h"

bool ghost_holds(const trigon_point *points, uint32_t a, uint32_t b, uint32_t c, trigon_point point) {
    const uint32_t corners[4] = {a, b, c, a}, first = a == MESH_GHOST ? 1 : 2U * (b == MESH_GHOST);
    uint32_t from = corners[first], to = corners[first + 1];
    int side = orientation(points[from], points[to], point);
    return side > 0 || (side == 0 && strictly_between(points[from], points[to], point));
}

/* A hole of n triangles has n + 2 edges, each on the rim or waiting as two numbers in `pending`. */
static trigon_status make_room(trigon_context *context, triangle_mesh *mesh, size_t triangles, size_t *room) {
    TRY(VECTOR_RESERVE(context, &mesh->doomed, triangles + 4));
    *room = mesh->doomed.capacity - 3;
    TRY(VECTOR_RESERVE(context, &mesh->rim, *room + 3));
    return VECTOR_RESERVE(context, &mesh->pending, 2 * (*room + 3));
}

/* Searches depth first, in the order in which Lawson's flips would spread from the point. The hole's
 * triangles form a tree, so none is met twice and none needs a mark. The rim's edges come out in
 * counter-clockwise order. */
trigon_status cavity_find(trigon_context *context, triangle_mesh *mesh, trigon_point point, mesh_place place,
                          bool inside_only) {
    ASSERT(place.kind != PLACE_VERTEX);
    size_t room = 0, doomed = 0, rim = 0;
    TRY(make_room(context, mesh, 16, &room));
    const mesh_triangle *triangles = mesh->triangles.items;
    const trigon_point *points = mesh->points.items;
    uint32_t sides[4] = {edge_next(place.edge), edge_previous(place.edge), place.edge, 0}, side_count = 3;
    mesh->doomed.items[doomed++] = edge_triangle(place.edge);
    if (place.kind == PLACE_EDGE) {
        uint32_t twin = mesh_twin(mesh, place.edge);
        mesh->doomed.items[doomed++] = edge_triangle(twin);
        sides[2] = edge_next(twin);
        sides[side_count++] = edge_previous(twin);
    }
    for (uint32_t side = 0; side < side_count; side++) {
        uint32_t link = mesh_link(mesh, sides[side]), label = mesh_face(mesh, sides[side])->label;
        uint32_t from = mesh_origin(mesh, sides[side]), to = mesh_target(mesh, sides[side]);
        bool spreads = !inside_only || label != TRIGON_NONE;
        for (size_t waiting = 0;;) {
            const mesh_triangle *beyond = &triangles[edge_triangle(link & ~EDGE_FLAGS)];
            uint32_t far = edge_previous(link) & 3, apex = beyond->corners[far];
            if (spreads && !(link & EDGE_CONSTRAINED) && cavity_takes(points, to, from, apex, point)) {
                if (doomed >= room)
                    TRY(make_room(context, mesh, doomed, &room));
                mesh->doomed.items[doomed++] = edge_triangle(link & ~EDGE_FLAGS);
                mesh->pending.items[waiting++] = beyond->twins[far];
                mesh->pending.items[waiting++] = to;
                link = beyond->twins[edge_next(link) & 3];
                to = apex;
                continue;
            }
            mesh->rim.items[rim++] = (cavity_edge){link, from, label};
            if (waiting == 0)
                break;
            from = to;
            to = mesh->pending.items[--waiting];
            link = mesh->pending.items[--waiting];
        }
    }
    mesh->doomed.count = doomed;
    mesh->rim.count = rim;
    return context_spend(context, place.steps + doomed + rim);
}

static void flag_halves(triangle_mesh *mesh, uint32_t from, uint32_t to, uint32_t flags) {
    for (size_t i = 0; i < mesh->rim.count; i++)
        if (mesh->rim.items[i].origin == from || mesh->rim.items[i].origin == to) {
            uint32_t half = edge_of(mesh->doomed.items[i], 2);
            mesh_join(mesh, half, mesh_twin(mesh, half) | flags);
        }
}

trigon_status cavity_fill(trigon_context *context, triangle_mesh *mesh, uint32_t vertex, mesh_place place) {
    ASSERT(mesh->rim.count == mesh->doomed.count + 2);
    TRY(mesh_reserve(context, mesh, 2));
    uint32_t split_flags = place.kind == PLACE_EDGE ? mesh_link(mesh, place.edge) & EDGE_FLAGS : 0;
    uint32_t split_from = mesh_origin(mesh, place.edge), split_to = mesh_target(mesh, place.edge);
    uint32_t *slots = mesh->doomed.items, *spokes = mesh->spokes.items;
    const cavity_edge *rim = mesh->rim.items;
    mesh_triangle *triangles = mesh->triangles.items;
    size_t count = mesh->doomed.count = mesh->rim.count;
    slots[count - 2] = mesh_take_slot(mesh);
    slots[count - 1] = mesh_take_slot(mesh);
    /* Repeats the first entry after the last, so that the loop below needs no wrap-around. */
    slots[count] = slots[0];
    mesh->rim.items[count] = rim[0];
    for (uint32_t i = 0, before = slots[count - 1]; i < count; i++) {
        uint32_t slot = slots[i], outer = rim[i].outer & ~EDGE_FLAGS;
        triangles[slot] = (mesh_triangle){{rim[i].origin, rim[i + 1].origin, vertex},
                                          {rim[i].label},
                                          {rim[i].outer, edge_of(slots[i + 1], 2), edge_of(before, 1)},
                                          0};
        triangles[edge_triangle(outer)].twins[outer & 3] = edge_of(slot, 0) | (rim[i].outer & EDGE_FLAGS);
        if (rim[i].origin != MESH_GHOST)
            spokes[rim[i].origin] = edge_of(slot, 0);
        before = slot;
    }
    spokes[vertex] = edge_of(slots[0], 2);
    if (split_flags)
        flag_halves(mesh, split_from, split_to, split_flags);
    return TRIGON_OK;
}
