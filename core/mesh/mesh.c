#include "core/mesh/mesh.h"
#include "core/base/assert.h"

void mesh_clear(triangle_mesh *mesh) {
    mesh->points.count = mesh->spokes.count = mesh->triangles.count = mesh->pending.count = 0;
    mesh->free_count = 0;
}

void mesh_free(triangle_mesh *mesh) {
    VECTOR_FREE(&mesh->points);
    VECTOR_FREE(&mesh->spokes);
    VECTOR_FREE(&mesh->triangles);
    VECTOR_FREE(&mesh->pending);
    VECTOR_FREE(&mesh->doomed);
    VECTOR_FREE(&mesh->rim);
    mesh_clear(mesh);
}

trigon_status mesh_check_size(trigon_context *context, size_t vertex_count) {
    if (vertex_count > MESH_MAX_VERTICES)
        return CONTEXT_FAIL(context, TRIGON_TOO_LARGE, "a mesh may have at most %u vertices",
                            MESH_MAX_VERTICES);
    return TRIGON_OK;
}

trigon_status mesh_add_vertex(trigon_context *context, triangle_mesh *mesh, trigon_point point,
                              uint32_t *vertex) {
    TRY(mesh_check_size(context, mesh->points.count + 1));
    TRY(VECTOR_RESERVE(context, &mesh->points, mesh->points.count + 1));
    TRY(VECTOR_PUSH(context, &mesh->spokes, TRIGON_NONE));
    *vertex = (uint32_t)mesh->points.count++;
    mesh->points.items[*vertex] = point;
    return TRIGON_OK;
}

void mesh_release_slot(triangle_mesh *mesh, uint32_t slot) {
    mesh->triangles.items[slot] =
        (mesh_triangle){.corners = {MESH_GHOST, MESH_GHOST, MESH_GHOST}, .next_free = mesh->free_slot};
    mesh->free_slot = slot;
    mesh->free_count++;
}

void mesh_set_triangle(triangle_mesh *mesh, uint32_t slot, uint32_t a, uint32_t b, uint32_t c,
                       uint32_t label) {
    mesh_triangle *triangle = &mesh->triangles.items[slot];
    const uint32_t corners[3] = {a, b, c};
    triangle->label = label;
    triangle->mark = 0;
    for (uint32_t corner = 0; corner < 3; corner++) {
        triangle->corners[corner] = corners[corner];
        if (corners[corner] != MESH_GHOST)
            mesh->spokes.items[corners[corner]] = edge_of(slot, corner);
    }
}

void mesh_flip(triangle_mesh *mesh, uint32_t edge) {
    ASSERT(!mesh_is_constrained(mesh, edge));
    ASSERT(mesh_twin(mesh, mesh_twin(mesh, edge)) == edge);
    uint32_t twin = mesh_twin(mesh, edge), one = edge_triangle(edge), other = edge_triangle(twin);
    uint32_t a = mesh_origin(mesh, edge), b = mesh_origin(mesh, twin);
    uint32_t c = mesh_apex(mesh, edge), d = mesh_apex(mesh, twin), label = mesh_face(mesh, edge)->label;
    uint32_t beyond_ca = mesh_link(mesh, edge_previous(edge)), beyond_ad = mesh_link(mesh, edge_next(twin));
    uint32_t beyond_db = mesh_link(mesh, edge_previous(twin)), beyond_bc = mesh_link(mesh, edge_next(edge));
    mesh_set_triangle(mesh, one, c, a, d, label);
    mesh_set_triangle(mesh, other, d, b, c, label);
    mesh_join(mesh, edge_of(one, 0), beyond_ca);
    mesh_join(mesh, edge_of(one, 1), beyond_ad);
    mesh_join(mesh, edge_of(other, 0), beyond_db);
    mesh_join(mesh, edge_of(other, 1), beyond_bc);
    mesh_join(mesh, edge_of(one, 2), edge_of(other, 2));
}

uint32_t mesh_find_edge(const triangle_mesh *mesh, uint32_t from, uint32_t to) {
    uint32_t first_out = mesh->spokes.items[from], first_back = mesh->spokes.items[to];
    if (first_out == TRIGON_NONE || first_back == TRIGON_NONE)
        return TRIGON_NONE;
    uint32_t out = first_out, back = first_back;
    do {
        if (mesh_target(mesh, out) == to)
            return out;
        if (mesh_target(mesh, back) == from)
            return mesh_twin(mesh, back);
        out = mesh_rotate(mesh, out);
        back = mesh_rotate(mesh, back);
    } while (out != first_out && back != first_back);
    return TRIGON_NONE;
}

static uint32_t lowest_corner(const mesh_triangle *triangle) {
    const uint32_t *corners = triangle->corners, lower = corners[0] < corners[1] ? corners[0] : corners[1];
    return lower < corners[2] ? lower : corners[2];
}

trigon_status mesh_sort_triangles(trigon_context *context, triangle_mesh *mesh) {
    SCOPED uint32_t *starts = NULL;
    SCOPED uint32_t *slot_of = NULL;
    SCOPED mesh_triangle *unsorted = NULL;
    size_t count = mesh->triangles.count;
    TRY(ALLOCATE_ZEROED(context, &starts, mesh->points.count + 1));
    TRY(ALLOCATE(context, &slot_of, count));
    TRY(ALLOCATE(context, &unsorted, mesh->triangles.capacity));
    mesh_triangle *sorted = unsorted;
    unsorted = mesh->triangles.items;
    mesh->triangles.items = sorted;
    for (size_t slot = 0; slot < count; slot++)
        if (!triangle_is_free(&unsorted[slot]))
            starts[lowest_corner(&unsorted[slot]) + 1]++;
    for (size_t vertex = 0; vertex < mesh->points.count; vertex++)
        starts[vertex + 1] += starts[vertex];
    for (size_t slot = 0; slot < count; slot++)
        slot_of[slot] =
            triangle_is_free(&unsorted[slot]) ? TRIGON_NONE : starts[lowest_corner(&unsorted[slot])]++;
    for (size_t slot = 0; slot < count; slot++) {
        if (slot_of[slot] == TRIGON_NONE)
            continue;
        const uint32_t *corners = unsorted[slot].corners, *twins = unsorted[slot].twins;
        mesh_set_triangle(mesh, slot_of[slot], corners[0], corners[1], corners[2], unsorted[slot].label);
        for (int i = 0; i < 3; i++)
            sorted[slot_of[slot]].twins[i] =
                edge_of(slot_of[edge_triangle(twins[i] & ~EDGE_FLAGS)], twins[i] & 3) |
                (twins[i] & EDGE_FLAGS);
    }
    mesh->triangles.count -= mesh->free_count;
    mesh->free_count = 0;
    return context_spend(context, count);
}
