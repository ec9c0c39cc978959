#include "core/triangulate/field.h"
#include "core/base/heap.h"
#include "core/mesh/delaunay.h"
#include "core/mesh/surface.h"
#include "trigon/design.h"

void size_surface_free(size_surface *field) {
    mesh_free(&field->mesh);
    trigon_memory_free(field->sizes);
    trigon_memory_free(field->hints.splits);
    trigon_memory_free(field->hints.vertices);
}

static trigon_status limit_neighbour(trigon_context *context, size_surface *field, uint32_t vertex,
                                     uint32_t neighbour, min_heap *queue) {
    if (neighbour >= field->mesh.points.count)
        return TRIGON_OK;
    double distance =
        point_length(point_minus(mesh_point(&field->mesh, vertex), mesh_point(&field->mesh, neighbour)));
    double most = field->sizes[vertex] + TRIGON_MAX_FIELD_SLOPE * distance;
    if (field->sizes[neighbour] <= most)
        return TRIGON_OK;
    field->sizes[neighbour] = most;
    return heap_push(context, queue, (heap_entry){most, neighbour});
}

/* Points with no triangles are numbered along their line. */
static trigon_status limit_neighbours(trigon_context *context, size_surface *field, uint32_t vertex,
                                      min_heap *queue) {
    const triangle_mesh *mesh = &field->mesh;
    TRY(context_spend(context, 16));
    if (mesh->triangles.count == 0) {
        TRY(limit_neighbour(context, field, vertex, vertex - 1, queue));
        return limit_neighbour(context, field, vertex, vertex + 1, queue);
    }
    uint32_t first = mesh->spokes.items[vertex], spoke = first;
    if (first == TRIGON_NONE) /* a repeated point */
        return TRIGON_OK;
    do {
        TRY(limit_neighbour(context, field, vertex, mesh_target(mesh, spoke), queue));
        spoke = mesh_rotate(mesh, spoke);
    } while (spoke != first);
    return TRIGON_OK;
}

/* Persson's gradient limiting, along edges by Dijkstra's algorithm. */
static trigon_status limit_slope(trigon_context *context, size_surface *field) {
    SCOPED min_heap queue = {0};
    for (uint32_t vertex = 0; vertex < field->mesh.points.count; vertex++)
        TRY(limit_neighbours(context, field, vertex, &queue));
    while (queue.count > 0) {
        heap_entry least = heap_pop(&queue);
        if (least.key == field->sizes[least.item])
            TRY(limit_neighbours(context, field, (uint32_t)least.item, &queue));
    }
    return TRIGON_OK;
}

trigon_status size_surface_build(trigon_context *context, const trigon_point *points, const double *sizes,
                                 size_t count, size_surface *field) {
    for (size_t i = 0; i < count; i++)
        if (!point_in_range(points[i]) || !(sizes[i] > 0 && sizes[i] <= TRIGON_MAX_MAGNITUDE))
            return CONTEXT_FAIL(context, TRIGON_BAD_ARGUMENT,
                                "point %zu of the size field needs a place in range and a size above 0", i);
    SCOPED uint32_t *vertex_of = NULL;
    TRY(mesh_check_size(context, count));
    TRY(ALLOCATE(context, &vertex_of, count));
    TRY(ALLOCATE(context, &field->sizes, count));
    TRY(mesh_triangulate(context, &field->mesh, points, count, vertex_of));
    for (size_t i = 0; i < count; i++)
        field->sizes[i] = INFINITY;
    for (size_t i = 0; i < count; i++)
        field->sizes[vertex_of[i]] = lesser(field->sizes[vertex_of[i]], sizes[i]);
    TRY(limit_slope(context, field));
    return field->mesh.triangles.count ? hints_build(context, &field->mesh, &field->hints) : TRIGON_OK;
}

double size_surface_at(const size_surface *field, trigon_point point) {
    const triangle_mesh *mesh = &field->mesh;
    point = point_flush(point);
    uint32_t near = mesh->triangles.count ? hints_find(&field->hints, mesh, point) : TRIGON_NONE, steps = 0;
    return surface_height_at(mesh, field->sizes, point, &near, &steps);
}
