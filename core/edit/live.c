#include "core/edit/live.h"
#include "core/exact/coordinates.h"

int named_triangle_compare(const void *left, const void *right) {
    const named_triangle *a = left, *b = right;
    for (int i = 0; i < 3; i++)
        if (a->ids[i] != b->ids[i])
            return a->ids[i] < b->ids[i] ? -1 : 1;
    return (a->label > b->label) - (a->label < b->label);
}

int placed_vertex_compare(const void *left, const void *right) {
    const placed_vertex *a = left, *b = right;
    if (point_equal(a->at, b->at))
        return (a->id > b->id) - (a->id < b->id);
    return point_before(a->at, b->at) ? -1 : 1;
}

trigon_status live_add_vertex(trigon_context *context, trigon_mesh *mesh, trigon_point at,
                              vertex_record record) {
    uint32_t vertex = 0;
    TRY(mesh_add_vertex(context, &mesh->net, at, &vertex));
    TRY(VECTOR_PUSH(context, &mesh->records, record));
    return VECTOR_PUSH(context, &mesh->first_stop, TRIGON_NONE);
}

static void prefetch_round(const void *items, size_t size, size_t count, size_t middle, size_t reach) {
    size_t first = middle > reach ? middle - reach : 0, end = middle + reach < count ? middle + reach : count;
    for (size_t byte = first * size; byte < end * size; byte += 64)
        __builtin_prefetch((const char *)items + byte);
}

/* In a new mesh, vertices that are near in the plane are near in memory, and the triangles of vertex v are
 * near slot 2v. */
void live_prefetch(const trigon_mesh *mesh, uint32_t vertex) {
    const triangle_mesh *net = &mesh->net;
    size_t count = net->points.count;
    prefetch_round(net->spokes.items, sizeof(uint32_t), count, vertex, 16);
    prefetch_round(net->triangles.items, sizeof(mesh_triangle), net->triangles.count, 2 * (size_t)vertex, 24);
    prefetch_round(net->points.items, sizeof(trigon_point), count, vertex, 16);
    prefetch_round(mesh->records.items, sizeof(vertex_record), count, vertex, 16);
}

uint32_t live_find_near(const trigon_mesh *mesh, trigon_point point) {
    uint32_t vertex = hints_guess(&mesh->hints, point);
    live_prefetch(mesh, vertex);
    if (vertex < mesh->net.spokes.count && mesh->net.spokes.items[vertex] != TRIGON_NONE)
        return mesh->net.spokes.items[vertex];
    return hints_find(&mesh->hints, &mesh->net, point);
}

trigon_status live_keep_vertex(trigon_context *context, trigon_mesh *mesh, uint32_t vertex) {
    return VECTOR_PUSH(context, &mesh->log.vertices,
                       (kept_vertex){vertex, mesh->net.spokes.items[vertex] == TRIGON_NONE,
                                     mesh_point(&mesh->net, vertex), mesh->records.items[vertex]});
}

trigon_status live_keep_star(trigon_context *context, trigon_mesh *mesh, uint32_t vertex) {
    uint32_t first = mesh->net.spokes.items[vertex], spoke = first;
    if (first == TRIGON_NONE)
        return TRIGON_OK;
    do {
        TRY(mesh_keep(context, &mesh->net, edge_triangle(spoke)));
        spoke = mesh_rotate(&mesh->net, spoke);
    } while (spoke != first);
    return TRIGON_OK;
}

enum {
    BLOCK_COUNT = 24
};

static void list_blocks(const trigon_mesh *mesh, void *blocks[BLOCK_COUNT]) {
    const triangle_mesh *net = &mesh->net;
    const edit_log *log = &mesh->log;
    void *const all[BLOCK_COUNT] = {net->points.items,         net->spokes.items,
                                    net->triangles.items,      net->pending.items,
                                    net->doomed.items,         net->rim.items,
                                    mesh->records.items,       mesh->vertex_of.items,
                                    mesh->lines.items,         mesh->first_stop.items,
                                    mesh->stops.items,         mesh->duplicates.items,
                                    mesh->groups.items,        mesh->group_of.items,
                                    mesh->links.items,         log->links.items,
                                    log->hosts.items,          mesh->hints.splits,
                                    mesh->hints.vertices,      mesh->lifted.items,
                                    log->triangles.kept.items, log->triangles.is_kept.items,
                                    log->vertices.items,       log->stops.items};
    for (size_t i = 0; i < BLOCK_COUNT; i++)
        blocks[i] = all[i];
}

void trigon_mesh_destroy(trigon_mesh *mesh) {
    if (!mesh)
        return;
    void *blocks[BLOCK_COUNT];
    list_blocks(mesh, blocks);
    for (size_t i = 0; i < BLOCK_COUNT; i++)
        trigon_memory_free(blocks[i]);
    trigon_memory_free(mesh);
}

trigon_mesh_summary trigon_mesh_describe(const trigon_mesh *mesh) {
    trigon_mesh_summary summary = mesh->summary;
    void *blocks[BLOCK_COUNT];
    list_blocks(mesh, blocks);
    summary.bytes = memory_size(mesh);
    for (size_t i = 0; i < BLOCK_COUNT; i++)
        summary.bytes += memory_size(blocks[i]);
    return summary;
}
