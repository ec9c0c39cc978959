#include "trigon/decompose.h"
#include "core/arrangement/near_miss.h"
#include "core/arrangement/weld.h"
#include "core/base/warnings.h"
#include "core/decompose/extend.h"
#include "core/decompose/reoptimise.h"

#include <string.h>

enum {
    /* Regions are decomposed in batches of about this many vertices. */
    BATCH_VERTICES = 8192
};

typedef struct {
    uint32_t first_region, end_region;
    piece_list pieces;
    point_vector reflex;
    bool concave;
    trigon_warnings warnings;
} batch;

typedef struct {
    const trigon_regions *regions;
    trigon_decompose_options options;
    bool reports_near_misses;
    VECTOR(batch) batches;
} job;

typedef struct {
    arrangement area;
    partition pieces;
    piece_group group;
    point_vector loop;
} workspace;

static void job_free(job *work) {
    for (size_t i = 0; i < work->batches.count; i++) {
        piece_list_free(&work->batches.items[i].pieces);
        VECTOR_FREE(&work->batches.items[i].reflex);
    }
    VECTOR_FREE(&work->batches);
}

static void workspace_free(workspace *room) {
    arrangement_free(&room->area);
    partition_free(&room->pieces);
    piece_group_free(&room->group);
    VECTOR_FREE(&room->loop);
}

/* Lists the reflex vertices in the input's order, and notes whether the area is convex. An area with no
 * reflex vertex has no hole, so it is convex if it is connected. It is connected if it has two more boundary
 * edges than triangles. */
static trigon_status survey(trigon_context *context, workspace *room, batch *out) {
    const partition *triangles = &room->pieces;
    index_vector *is_reflex = &room->area.scratch;
    TRY(VECTOR_RESIZE(context, is_reflex, room->area.mesh.points.count));
    memset(is_reflex->items, 0, is_reflex->count * sizeof *is_reflex->items);
    size_t boundary_edges = 0;
    for (uint32_t edge = 0; edge < triangles->edges.count; edge++) {
        if (triangles->edges.items[edge].twin != TRIGON_NONE)
            continue;
        uint32_t next = partition_follow_boundary(triangles, edge);
        is_reflex->items[triangles->edges.items[next].origin] |= partition_turn(triangles, edge, next) < 0;
        boundary_edges++;
    }
    for (size_t point = 0; point < room->area.vertex_of.count; point++) {
        uint32_t vertex = room->area.vertex_of.items[point];
        if (is_reflex->items[vertex])
            TRY(VECTOR_PUSH(context, &out->reflex, triangles->points[vertex]));
        is_reflex->items[vertex] = 0;
    }
    out->concave |= out->reflex.count > 0 || boundary_edges != triangles->edges.count / 3 + 2;
    return TRIGON_OK;
}

/* Uses up the partition. */
static trigon_status list_pieces(trigon_context *context, workspace *room, piece_list *list) {
    partition_edge *edges = room->pieces.edges.items;
    for (uint32_t start = 0; start < room->pieces.edges.count; start++) {
        room->loop.count = 0;
        for (uint32_t edge = start; edges[edge].origin != TRIGON_NONE; edge = edges[edge].next) {
            TRY(VECTOR_PUSH(context, &room->loop, partition_origin(&room->pieces, edge)));
            edges[edge].origin = TRIGON_NONE;
        }
        if (room->loop.count > 0)
            TRY(piece_list_add(context, list, &room->loop));
    }
    return TRIGON_OK;
}

static trigon_status decompose_region(trigon_context *context, const job *work, uint32_t region,
                                      workspace *room, batch *out) {
    trigon_decompose_method method = work->options.method;
    uint32_t max_corners = work->options.max_vertices;
    size_t warnings_before = out->warnings.count;
    TRY(arrangement_build_region(context, &room->area, work->regions, region, &out->warnings));
    TRY(partition_start(context, &room->pieces, &room->area, out->warnings.count > warnings_before));
    arrangement_input input = {*work->regions, .first_region = region};
    input.regions.region_starts += region;
    input.regions.region_count = 1;
    if (work->reports_near_misses)
        TRY(near_misses_report(context, &room->area, &input, &out->warnings));
    TRY(survey(context, room, out));
    out->pieces.region = region;
    if (method == TRIGON_DECOMPOSE_EXTEND)
        return extend_edges(context, &room->pieces, &out->pieces);
    if (method != TRIGON_DECOMPOSE_TRIANGLES)
        TRY(partition_merge(context, &room->pieces, max_corners, false));
    if (method == TRIGON_DECOMPOSE_MERGE)
        TRY(reoptimise_locally(context, &room->group, &room->pieces, max_corners));
    if (method == TRIGON_DECOMPOSE_OPTIMAL)
        TRY(reoptimise_wholly(context, &room->group, &room->pieces, max_corners));
    return list_pieces(context, room, &out->pieces);
}

static trigon_status decompose_batch(trigon_context *context, void *data, size_t index) {
    const job *work = data;
    batch *out = &work->batches.items[index];
    SCOPED_BY(workspace_free) workspace room = {0};
    for (uint32_t region = out->first_region; region < out->end_region; region++) {
        if (work->regions->region_starts[region] == work->regions->region_starts[region + 1])
            continue;
        trigon_status status = decompose_region(context, work, region, &room, out);
        if (status == TRIGON_TOO_LARGE || status == TRIGON_UNSUPPORTED)
            context->error.region = region;
        TRY(status);
    }
    return TRIGON_OK;
}

static trigon_status plan_batches(trigon_context *context, job *work) {
    const trigon_regions *regions = work->regions;
    /* The cost of `optimal` is far from linear. */
    uint32_t size = work->options.method == TRIGON_DECOMPOSE_OPTIMAL ? BATCH_VERTICES / 16 : BATCH_VERTICES;
    for (uint32_t first = 0, end = 0; first < regions->region_count; first = end) {
        uint32_t start = regions->ring_starts[regions->polygon_starts[regions->region_starts[first]]];
        while (end < regions->region_count &&
               regions->ring_starts[regions->polygon_starts[regions->region_starts[end]]] - start < size)
            end++;
        TRY(VECTOR_PUSH(context, &work->batches,
                        (batch){first, end, .pieces.max_corners = work->options.max_vertices}));
    }
    return TRIGON_OK;
}

static trigon_status gather(trigon_context *context, const job *work, trigon_pieces *result) {
    size_t point_count = 0, piece_count = 0, reflex_count = 0;
    for (size_t i = 0; i < work->batches.count; i++) {
        point_count += work->batches.items[i].pieces.points.count;
        piece_count += work->batches.items[i].pieces.entries.count;
        reflex_count += work->batches.items[i].reflex.count;
    }
    TRY(ALLOCATE(context, &result->points, point_count));
    TRY(ALLOCATE(context, &result->starts, piece_count + 1));
    TRY(ALLOCATE(context, &result->regions, piece_count));
    TRY(ALLOCATE(context, &result->reflex_vertices, reflex_count));
    result->starts[0] = 0;
    result->convex = true;
    for (size_t i = 0; i < work->batches.count; i++) {
        const batch *done = &work->batches.items[i];
        if (done->pieces.points.count > 0)
            memcpy(result->points + result->starts[result->count], done->pieces.points.items,
                   done->pieces.points.count * sizeof *result->points);
        for (size_t piece = 0; piece < done->pieces.entries.count; piece++, result->count++) {
            result->regions[result->count] = done->pieces.entries.items[piece].region;
            result->starts[result->count + 1] =
                result->starts[result->count] + done->pieces.entries.items[piece].size;
        }
        for (size_t vertex = 0; vertex < done->reflex.count; vertex++)
            result->reflex_vertices[result->reflex_count++] = done->reflex.items[vertex];
        result->convex &= !done->concave;
        warnings_append(&result->warnings, &done->warnings);
    }
    return TRIGON_OK;
}

static trigon_status decompose(trigon_context *context, const trigon_regions *regions,
                               trigon_decompose_options options, bool reports_near_misses,
                               trigon_pieces *pieces) {
    *pieces = (trigon_pieces){0};
    if (options.method > TRIGON_DECOMPOSE_TRIANGLES)
        return CONTEXT_FAIL(context, TRIGON_BAD_ARGUMENT, "there is no such method of decomposition");
    if (options.max_vertices == 1 || options.max_vertices == 2)
        return CONTEXT_FAIL(context, TRIGON_BAD_ARGUMENT, "`max_vertices` must be at least 3");
    SCOPED_BY(job_free)
    job work = {.regions = regions, .options = options, .reports_near_misses = reports_near_misses};
    TRY(plan_batches(context, &work));
    TRY(context_parallel(context, work.batches.count, decompose_batch, &work));
    trigon_status status = gather(context, &work, pieces);
    if (status != TRIGON_OK)
        trigon_pieces_free(pieces);
    return status;
}

trigon_status trigon_decompose(trigon_context *context, const trigon_regions *regions,
                               trigon_decompose_options options, trigon_pieces *pieces) {
    return decompose(context, regions, options, false, pieces);
}

trigon_status trigon_decompose_snapped(trigon_context *context, const trigon_regions *regions,
                                       trigon_decompose_options options, double snap, trigon_pieces *pieces) {
    *pieces = (trigon_pieces){0};
    if (!(snap >= 0 && snap <= TRIGON_MAX_MAGNITUDE))
        return CONTEXT_FAIL(context, TRIGON_BAD_ARGUMENT, "`snap` must be from 0 to 2^120");
    if (snap == 0 || regions->region_count == 0)
        return decompose(context, regions, options, true, pieces);
    SCOPED_BY(welded_regions_free) welded_regions welded = {0};
    TRY(weld_regions(context, regions, snap, &welded));
    return decompose(context, &welded.regions, options, false, pieces);
}

void trigon_pieces_free(trigon_pieces *pieces) {
    trigon_memory_free(pieces->points);
    trigon_memory_free(pieces->starts);
    trigon_memory_free(pieces->regions);
    trigon_memory_free(pieces->reflex_vertices);
    *pieces = (trigon_pieces){0};
}
