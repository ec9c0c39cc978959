#include "trigon/decompose.h"
#include "core/arrangement/near_miss.h"
#include "core/arrangement/weld.h"
#include "core/base/warnings.h"
#include "core/decompose/extend.h"
#include "core/decompose/neighbors.h"
#include "core/decompose/reoptimise.h"

#include <string.h>

enum {
    /* Regions are decomposed in batches of about this many vertices. */
    BATCH_VERTICES = 8192
};

typedef struct {
    uint32_t first_region, end_region;
    piece_list pieces, slivers;
    point_vector reflex;
    bool concave;
    trigon_warnings warnings;
} batch;

typedef struct {
    const trigon_regions *regions;
    trigon_decompose_settings settings;
    VECTOR(batch) batches;
} job;

typedef struct {
    arrangement area;
    partition pieces;
    piece_group group;
    piece_rules rules;
    point_vector loop;
    piece_list extended;
} workspace;

static void job_free(job *work) {
    for (size_t i = 0; i < work->batches.count; i++) {
        piece_list_free(&work->batches.items[i].pieces);
        piece_list_free(&work->batches.items[i].slivers);
        VECTOR_FREE(&work->batches.items[i].reflex);
    }
    VECTOR_FREE(&work->batches);
}

static void workspace_free(workspace *room) {
    arrangement_free(&room->area);
    partition_free(&room->pieces);
    piece_group_free(&room->group);
    VECTOR_FREE(&room->loop);
    piece_list_free(&room->extended);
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

static void drop_straight_angles(point_vector *loop) {
    trigon_point *points = loop->items, first = points[0], before = points[loop->count - 1];
    size_t kept = 0;
    for (size_t i = 0; i < loop->count; i++)
        if (orientation(before, points[i], i + 1 < loop->count ? points[i + 1] : first) != 0)
            before = points[kept++] = points[i];
    loop->count = kept;
}

static trigon_status add_piece(trigon_context *context, const piece_rules *rules, const trigon_point *points,
                               size_t count, batch *out) {
    bool thin = rules->widths.min_width > 0 && width_of_loop(points, count) < rules->widths.min_width;
    return piece_list_add(context, thin ? &out->slivers : &out->pieces, points, count);
}

/* Uses up the partition. */
static trigon_status list_pieces(trigon_context *context, workspace *room, batch *out) {
    partition_edge *edges = room->pieces.edges.items;
    for (uint32_t start = 0; start < room->pieces.edges.count; start++) {
        room->loop.count = 0;
        for (uint32_t edge = start; edges[edge].origin != TRIGON_NONE; edge = edges[edge].next) {
            TRY(VECTOR_PUSH(context, &room->loop, partition_origin(&room->pieces, edge)));
            edges[edge].origin = TRIGON_NONE;
        }
        if (room->loop.count == 0)
            continue;
        if (room->rules.max_corners)
            drop_straight_angles(&room->loop);
        TRY(add_piece(context, &room->rules, room->loop.items, room->loop.count, out));
    }
    return TRIGON_OK;
}

/* Any method that adds no vertex, from a partition just started. */
static trigon_status cut_along_diagonals(trigon_context *context, trigon_decompose_method method,
                                         workspace *room, batch *out) {
    if (method != TRIGON_DECOMPOSE_TRIANGLES)
        TRY(partition_merge_by_worth(context, &room->pieces, room->rules.max_corners, room->rules.strict));
    if (method == TRIGON_DECOMPOSE_MERGE)
        TRY(reoptimise_locally(context, &room->group, &room->pieces, &room->rules));
    if (method == TRIGON_DECOMPOSE_OPTIMAL)
        TRY(reoptimise_wholly(context, &room->group, &room->pieces, &room->rules));
    return list_pieces(context, room, out);
}

/* A piece with too many corners is then cut as an area of its own. */
static trigon_status cut_along_rays(trigon_context *context, workspace *room, batch *out) {
    TRY(extend_edges(context, &room->pieces, &room->rules, &room->extended));
    const trigon_point *points = room->extended.points.items;
    for (size_t i = 0; i < room->extended.entries.count; points += room->extended.entries.items[i++].size) {
        uint32_t count = room->extended.entries.items[i].size;
        if (!room->rules.max_corners || count <= room->rules.max_corners) {
            TRY(add_piece(context, &room->rules, points, count, out));
            continue;
        }
        const uint32_t ring_starts[] = {0, count}, only[] = {0, 1};
        trigon_regions piece = {points, ring_starts, only, only, 1};
        TRY(arrangement_build_region(context, &room->area, &piece, 0, &out->warnings));
        TRY(partition_start(context, &room->pieces, &room->area, false));
        TRY(cut_along_diagonals(context, TRIGON_DECOMPOSE_MERGE, room, out));
    }
    return TRIGON_OK;
}

static trigon_status decompose_region(trigon_context *context, const job *work, uint32_t region,
                                      workspace *room, batch *out) {
    trigon_decompose_options options = work->settings.options;
    size_t warnings_before = out->warnings.count;
    TRY(arrangement_build_region(context, &room->area, work->regions, region, &out->warnings));
    TRY(partition_start(context, &room->pieces, &room->area, out->warnings.count > warnings_before));
    arrangement_input input = {*work->regions, .first_region = region};
    input.regions.region_starts += region;
    input.regions.region_count = 1;
    if (work->settings.near_misses && work->settings.snap == 0)
        TRY(near_misses_report(context, &room->area, &input, &out->warnings));
    TRY(survey(context, room, out));
    out->pieces.region = out->slivers.region = region;
    /* A straight angle that was dropped would leave an edge with two pieces across it. */
    room->rules = (piece_rules){options.max_vertices, work->settings.neighbors && options.max_vertices,
                                width_scale_of(&room->pieces, work->settings.min_width)};
    return options.method == TRIGON_DECOMPOSE_EXTEND
               ? cut_along_rays(context, room, out)
               : cut_along_diagonals(context, options.method, room, out);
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
    uint32_t size =
        work->settings.options.method == TRIGON_DECOMPOSE_OPTIMAL ? BATCH_VERTICES / 16 : BATCH_VERTICES;
    for (uint32_t first = 0, end = 0; first < regions->region_count; first = end) {
        uint32_t start = regions->ring_starts[regions->polygon_starts[regions->region_starts[first]]];
        while (end < regions->region_count &&
               regions->ring_starts[regions->polygon_starts[regions->region_starts[end]]] - start < size)
            end++;
        TRY(VECTOR_PUSH(context, &work->batches, (batch){.first_region = first, .end_region = end}));
    }
    return TRIGON_OK;
}

static trigon_status gather_list(trigon_context *context, const job *work, bool slivers,
                                 trigon_pieces *result) {
    const batch *batches = work->batches.items;
    size_t point_count = 0, piece_count = 0;
    for (size_t i = 0; i < work->batches.count; i++) {
        const piece_list *list = slivers ? &batches[i].slivers : &batches[i].pieces;
        point_count += list->points.count;
        piece_count += list->entries.count;
    }
    TRY(ALLOCATE(context, &result->points, point_count));
    TRY(ALLOCATE(context, &result->starts, piece_count + 1));
    TRY(ALLOCATE(context, &result->regions, piece_count));
    result->starts[0] = 0;
    for (size_t i = 0; i < work->batches.count; i++)
        piece_list_copy(slivers ? &batches[i].slivers : &batches[i].pieces, result);
    return TRIGON_OK;
}

static trigon_status gather(trigon_context *context, const job *work, trigon_decomposition *result) {
    trigon_pieces *pieces = &result->pieces;
    TRY(gather_list(context, work, false, pieces));
    TRY(gather_list(context, work, true, &result->slivers));
    size_t reflex_count = 0;
    for (size_t i = 0; i < work->batches.count; i++)
        reflex_count += work->batches.items[i].reflex.count;
    TRY(ALLOCATE(context, &pieces->reflex_vertices, reflex_count));
    pieces->convex = true;
    for (size_t i = 0; i < work->batches.count; i++) {
        const batch *done = &work->batches.items[i];
        for (size_t vertex = 0; vertex < done->reflex.count; vertex++)
            pieces->reflex_vertices[pieces->reflex_count++] = done->reflex.items[vertex];
        pieces->convex &= !done->concave;
        warnings_append(&pieces->warnings, &done->warnings);
    }
    return work->settings.neighbors ? neighbors_find(context, pieces, &result->neighbors) : TRIGON_OK;
}

static trigon_status check_settings(trigon_context *context, const trigon_decompose_settings *settings) {
    if (settings->options.method > TRIGON_DECOMPOSE_TRIANGLES)
        return CONTEXT_FAIL(context, TRIGON_BAD_ARGUMENT, "there is no such method of decomposition");
    if (settings->options.max_vertices == 1 || settings->options.max_vertices == 2)
        return CONTEXT_FAIL(context, TRIGON_BAD_ARGUMENT, "`max_vertices` must be at least 3");
    if (!(settings->min_width >= 0))
        return CONTEXT_FAIL(context, TRIGON_BAD_ARGUMENT, "`min_width` must be at least 0");
    if (!(settings->snap >= 0 && settings->snap <= TRIGON_MAX_MAGNITUDE))
        return CONTEXT_FAIL(context, TRIGON_BAD_ARGUMENT, "`snap` must be from 0 to 2^120");
    if (settings->neighbors && settings->options.method == TRIGON_DECOMPOSE_EXTEND)
        return CONTEXT_FAIL(context, TRIGON_BAD_ARGUMENT,
                            "`neighbors` needs pieces that meet edge to edge, and those of `extend` do not");
    return TRIGON_OK;
}

trigon_status trigon_decomposition_build(trigon_context *context, const trigon_regions *regions,
                                         const trigon_decompose_settings *settings,
                                         trigon_decomposition *result) {
    *result = (trigon_decomposition){0};
    TRY(check_settings(context, settings));
    SCOPED_BY(welded_regions_free) welded_regions welded = {0};
    if (settings->snap > 0 && regions->region_count > 0) {
        TRY(weld_regions(context, regions, settings->snap, &welded));
        regions = &welded.regions;
    }
    SCOPED_BY(job_free) job work = {.regions = regions, .settings = *settings};
    TRY(plan_batches(context, &work));
    TRY(context_parallel(context, work.batches.count, decompose_batch, &work));
    trigon_status status = gather(context, &work, result);
    if (status != TRIGON_OK)
        trigon_decomposition_free(result);
    return status;
}

trigon_status trigon_decompose(trigon_context *context, const trigon_regions *regions,
                               trigon_decompose_options options, trigon_pieces *pieces) {
    trigon_decomposition result;
    trigon_status status = trigon_decomposition_build(
        context, regions, &(trigon_decompose_settings){.options = options}, &result);
    *pieces = result.pieces;
    trigon_pieces_free(&result.slivers);
    return status;
}

void trigon_decomposition_free(trigon_decomposition *result) {
    trigon_pieces_free(&result->pieces);
    trigon_pieces_free(&result->slivers);
    trigon_memory_free(result->neighbors);
    result->neighbors = NULL;
}

void trigon_pieces_free(trigon_pieces *pieces) {
    trigon_memory_free(pieces->points);
    trigon_memory_free(pieces->starts);
    trigon_memory_free(pieces->regions);
    trigon_memory_free(pieces->reflex_vertices);
    *pieces = (trigon_pieces){0};
}
