#include "core/decompose/partition.h"

#include <string.h>

void partition_free(partition *pieces) {
    VECTOR_FREE(&pieces->edges);
    VECTOR_FREE(&pieces->marks);
}

trigon_status partition_clear_marks(trigon_context *context, partition *pieces) {
    TRY(VECTOR_RESIZE(context, &pieces->marks, pieces->edges.count));
    memset(pieces->marks.items, 0, pieces->marks.count * sizeof *pieces->marks.items);
    return TRIGON_OK;
}

/* Sets *has_inner_ring if a ring's edge has the area on both sides. */
static trigon_status copy_triangles(trigon_context *context, partition *pieces, triangle_mesh *mesh,
                                    bool *has_inner_ring) {
    mesh_triangle *triangles = mesh->triangles.items;
    uint32_t count = 0;
    for (size_t slot = 0; slot < mesh->triangles.count; slot++) {
        bool inside = triangle_is_inside(&triangles[slot]);
        triangles[slot].mark = inside ? count : TRIGON_NONE;
        count += inside ? 3 : 0;
    }
    TRY(VECTOR_RESIZE(context, &pieces->edges, count));
    pieces->points = mesh->points.items;
    for (size_t slot = 0; slot < mesh->triangles.count; slot++) {
        uint32_t first = triangles[slot].mark;
        for (uint32_t i = 0; first != TRIGON_NONE && i < 3; i++) {
            uint32_t link = triangles[slot].twins[i], beyond = mesh_face(mesh, link & ~EDGE_FLAGS)->mark;
            *has_inner_ring |= beyond != TRIGON_NONE && (link & EDGE_CONSTRAINED);
            pieces->edges.items[first + i] =
                (partition_edge){triangles[slot].corners[i], first + (i + 1) % 3, first + (i + 2) % 3,
                                 beyond == TRIGON_NONE ? beyond : beyond + (link & 3)};
        }
    }
    return context_spend(context, mesh->triangles.count);
}

static trigon_status rebuild_from_boundary(trigon_context *context, partition *pieces, arrangement *area) {
    SCOPED point_vector points = {0};
    SCOPED index_vector ring_starts = {0};
    TRY(partition_clear_marks(context, pieces));
    TRY(VECTOR_PUSH(context, &ring_starts, 0));
    for (uint32_t start = 0; start < pieces->edges.count; start++) {
        if (pieces->edges.items[start].twin != TRIGON_NONE || pieces->marks.items[start])
            continue;
        for (uint32_t edge = start; !pieces->marks.items[edge];
             edge = partition_follow_boundary(pieces, edge)) {
            pieces->marks.items[edge] = 1;
            TRY(VECTOR_PUSH(context, &points, partition_origin(pieces, edge)));
        }
        TRY(VECTOR_PUSH(context, &ring_starts, (uint32_t)points.count));
    }
    const uint32_t polygon_starts[] = {0, (uint32_t)ring_starts.count - 1}, region_starts[] = {0, 1};
    trigon_regions boundary = {points.items, ring_starts.items, polygon_starts, region_starts, 1};
    trigon_warnings ignored;
    ignored.count = 0;
    return arrangement_build_region(context, area, &boundary, 0, &ignored);
}

trigon_status partition_start(trigon_context *context, partition *pieces, arrangement *area, bool repaired) {
    TRY(copy_triangles(context, pieces, &area->mesh, &repaired));
    if (!repaired || pieces->edges.count == 0)
        return TRIGON_OK;
    TRY(rebuild_from_boundary(context, pieces, area));
    return copy_triangles(context, pieces, &area->mesh, &repaired);
}

/* While pieces merge, the marks are a union-find forest: that of half-edge 3t names the triangle's parent,
 * and that of 3t + 1 counts the corners of a root's piece. */
static uint32_t find_root(uint32_t *marks, uint32_t edge) {
    uint32_t at = edge - edge % 3;
    while (marks[at] != at)
        at = marks[at] = marks[marks[at]];
    return at;
}

/* Whether the piece made by removing a cut would have at most `max_corners`; if so, merges the two in the
 * forest. `turns` are the turns that it would have at the cut's ends. */
static bool count_corners(partition *pieces, uint32_t cut, const int turns[2], uint32_t max_corners) {
    const partition_edge *edges = pieces->edges.items;
    const uint32_t halves[2] = {cut, edges[cut].twin};
    uint32_t *marks = pieces->marks.items, roots[2], corners = 0;
    for (int i = 0; i < 2; i++) {
        roots[i] = find_root(marks, halves[i]);
        corners += marks[roots[i] + 1] + (uint32_t)turns[i] -
                   (uint32_t)partition_turn(pieces, edges[halves[i]].previous, halves[i]) -
                   (uint32_t)partition_turn(pieces, halves[i], edges[halves[i]].next);
    }
    if (corners > max_corners)
        return false;
    marks[roots[1]] = roots[0];
    marks[roots[0] + 1] = corners;
    return true;
}

static trigon_status start_counting(trigon_context *context, partition *pieces) {
    TRY(VECTOR_RESIZE(context, &pieces->marks, pieces->edges.count));
    for (uint32_t edge = 0; edge < pieces->edges.count; edge++)
        pieces->marks.items[edge] = edge % 3 ? 3 : edge;
    return TRIGON_OK;
}

static inline void try_removing(partition *pieces, uint32_t cut, uint32_t max_corners, bool strict) {
    partition_edge *edges = pieces->edges.items;
    uint32_t twin = edges[cut].twin;
    if (twin == TRIGON_NONE || twin < cut)
        return;
    int turns[2] = {partition_turn(pieces, edges[cut].previous, edges[twin].next), 0};
    if (turns[0] < strict)
        return;
    turns[1] = partition_turn(pieces, edges[twin].previous, edges[cut].next);
    if (turns[1] < strict || (max_corners && !count_corners(pieces, cut, turns, max_corners)))
        return;
    partition_link(pieces, edges[cut].previous, edges[twin].next);
    partition_link(pieces, edges[twin].previous, edges[cut].next);
    edges[cut].origin = edges[twin].origin = TRIGON_NONE;
}

trigon_status partition_merge(trigon_context *context, partition *pieces, uint32_t max_corners, bool strict) {
    if (max_corners)
        TRY(start_counting(context, pieces));
    for (uint32_t cut = 0; cut < pieces->edges.count; cut++)
        try_removing(pieces, cut, max_corners, strict);
    return context_spend(context, pieces->edges.count);
}

/* Adds to the worth of each cut at a reflex corner: 2 if it alone leaves no reflex angle there, or else 1. */
static void rate_cuts(const partition *pieces, uint32_t arrival, uint8_t *worth) {
    const partition_edge *edges = pieces->edges.items;
    uint32_t leaving = partition_follow_boundary(pieces, arrival);
    if (partition_turn(pieces, arrival, leaving) >= 0)
        return;
    for (uint32_t cut = edges[arrival].next; cut != leaving; cut = edges[edges[cut].twin].next) {
        bool suffices = partition_turn(pieces, arrival, cut) >= 0 &&
                        partition_turn(pieces, edges[cut].twin, leaving) >= 0;
        uint8_t *total = &worth[cut < edges[cut].twin ? cut : edges[cut].twin];
        *total = (uint8_t)(*total + 1 + suffices);
    }
}

trigon_status partition_merge_by_worth(trigon_context *context, partition *pieces, uint32_t max_corners,
                                       bool strict) {
    SCOPED uint8_t *worth = NULL;
    TRY(ALLOCATE_ZEROED(context, &worth, pieces->edges.count));
    for (uint32_t edge = 0; edge < pieces->edges.count; edge++)
        if (pieces->edges.items[edge].twin == TRIGON_NONE)
            rate_cuts(pieces, edge, worth);
    if (max_corners)
        TRY(start_counting(context, pieces));
    for (uint8_t turn = 0; turn <= 4; turn++)
        for (uint32_t cut = 0; cut < pieces->edges.count; cut++)
            if (worth[cut] == turn)
                try_removing(pieces, cut, max_corners, strict);
    return context_spend(context, 2 * pieces->edges.count);
}
