#include "core/base/vector.h"
#include "trigon/dual.h"

#include <stdlib.h>

/* Edge 3t + i leaves corner i of triangle t. It is listed under its lower vertex. */
typedef struct {
    uint32_t higher, edge;
} listed_edge;

static int compare_edges(const void *left, const void *right) {
    const listed_edge *a = left, *b = right;
    return (a->higher > b->higher) - (a->higher < b->higher);
}

static uint32_t end_of(const uint32_t *corners, size_t edge, bool higher) {
    uint32_t from = corners[edge], to = corners[edge % 3 == 2 ? edge - 2 : edge + 1];
    return (from > to) == higher ? from : to;
}

trigon_status trigon_triangulation_neighbors(trigon_context *context, const trigon_triangulation *mesh,
                                             uint32_t **neighbors) {
    size_t count = 3 * mesh->triangle_count;
    SCOPED uint32_t *starts = NULL;
    SCOPED listed_edge *edges = NULL;
    SCOPED uint32_t *across = NULL;
    *neighbors = NULL;
    TRY(ALLOCATE_ZEROED(context, &starts, mesh->vertex_count + 1));
    TRY(ALLOCATE(context, &edges, count));
    TRY(ALLOCATE(context, &across, count));
    memset(across, 0xFF, count * sizeof *across);
    for (size_t edge = 0; edge < count; edge++)
        starts[end_of(mesh->triangles, edge, false) + 1]++;
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        starts[vertex + 1] += starts[vertex];
    for (uint32_t edge = 0; edge < count; edge++)
        edges[starts[end_of(mesh->triangles, edge, false)]++] =
            (listed_edge){end_of(mesh->triangles, edge, true), edge};
    for (size_t vertex = 0, start = 0; vertex < mesh->vertex_count; start = starts[vertex++]) {
        qsort(edges + start, starts[vertex] - start, sizeof *edges, compare_edges);
        for (size_t i = start; i + 1 < starts[vertex]; i++)
            if (edges[i].higher == edges[i + 1].higher) {
                across[edges[i].edge] = edges[i + 1].edge / 3;
                across[edges[i + 1].edge] = edges[i].edge / 3;
            }
        TRY(context_spend(context, 2 * (starts[vertex] - start)));
    }
    *neighbors = TAKE(across);
    return TRIGON_OK;
}
