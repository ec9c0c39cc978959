#include "core/edit/duplicates.h"
#include "core/exact/coordinates.h"

#include <stdlib.h>

/* The first of the sorted vertices that is not before a place. */
static size_t find_place(const placed_vertex *sorted, size_t count, trigon_point at) {
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (point_before(sorted[middle].at, at))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

trigon_status duplicates_group(trigon_context *context, trigon_mesh *mesh) {
    SCOPED VECTOR(placed_vertex) sorted = {0};
    for (uint32_t vertex = 0; vertex < mesh->summary.ids; vertex++)
        if (vertex_is_duplicate(mesh, vertex))
            TRY(VECTOR_PUSH(context, &sorted,
                            (placed_vertex){mesh_point(&mesh->net, vertex), live_id(mesh, vertex)}));
    if (sorted.count == 0)
        return TRIGON_OK;
    qsort(sorted.items, sorted.count, sizeof(placed_vertex), placed_vertex_compare);
    TRY(VECTOR_RESIZE(context, &mesh->group_of, mesh->summary.ids));
    memset(mesh->group_of.items, 0xFF, mesh->group_of.count * sizeof *mesh->group_of.items);
    for (uint32_t host = 0; host < mesh->summary.ids; host++) {
        if (mesh->records.items[host].flags & VERTEX_IDLE)
            continue;
        trigon_point place = mesh_point(&mesh->net, host);
        uint32_t first = (uint32_t)mesh->duplicates.count;
        for (size_t at = find_place(sorted.items, sorted.count, place);
             at < sorted.count && point_equal(sorted.items[at].at, place) &&
             sorted.items[at].id > live_id(mesh, host);
             at++) {
            uint32_t vertex = mesh->vertex_of.items[sorted.items[at].id];
            mesh->group_of.items[vertex] = mesh->group_of.items[host] = (uint32_t)mesh->groups.count;
            TRY(VECTOR_PUSH(context, &mesh->duplicates, vertex));
        }
        if (mesh->duplicates.count > first)
            TRY(VECTOR_PUSH(context, &mesh->groups,
                            (duplicate_group){host, first, (uint32_t)mesh->duplicates.count}));
    }
    if (mesh->duplicates.count < sorted.count)
        return CONTEXT_FAIL(context, TRIGON_BAD_ARGUMENT,
                            "a duplicate must be where a vertex of lower id is in use");
    return TRIGON_OK;
}

trigon_status duplicates_set_host(trigon_context *context, trigon_mesh *mesh, uint32_t vertex) {
    duplicate_group *group = duplicates_group_of(mesh, vertex);
    TRY(VECTOR_PUSH(context, &mesh->log.hosts, group->host));
    group->host = vertex;
    return TRIGON_OK;
}

trigon_status duplicates_wake(trigon_context *context, trigon_mesh *mesh, index_vector *arrivals) {
    for (size_t i = 0, count = mesh->log.vertices.count; mesh->groups.count > 0 && i < count; i++) {
        uint32_t host = mesh->log.vertices.items[i].vertex;
        const duplicate_group *group = duplicates_under(mesh, host);
        uint8_t flags = mesh->records.items[host].flags;
        if (!group || flags & VERTEX_CARRIED || !(flags & (TRIGON_VERTEX_REMOVED | VERTEX_MOVING)))
            continue;
        uint32_t at = group->first;
        while (at < group->end && !vertex_is_duplicate(mesh, mesh->duplicates.items[at]))
            at++;
        TRY(context_spend(context, at - group->first));
        if (at == group->end)
            continue;
        uint32_t heir = mesh->duplicates.items[at];
        TRY(live_keep_vertex(context, mesh, heir));
        TRY(duplicates_set_host(context, mesh, heir));
        mesh->records.items[heir].flags = 0;
        TRY(VECTOR_PUSH(context, arrivals, heir));
    }
    return TRIGON_OK;
}
