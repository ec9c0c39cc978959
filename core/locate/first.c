/* Turning what a grid says of each point into the lowest region that holds it. */
#include "core/discs/query.h"
#include "core/locate/query.h"
#include "core/locate/subset.h"

enum {
    TASK_POINTS = 32768
};

/* The arrays start at a block's first point. */
typedef struct {
    const trigon_point *points;
    int32_t *regions;
    bool *on_boundary; /* or NULL */
} first_answers;

typedef struct {
    uint32_t region;
    bool touching;
} first_match;

/* The lowest region of a cover that the mask admits, or TRIGON_NONE. */
static uint32_t first_in_cover(const locate_query *query, uint32_t cover, size_t *steps) {
    const layer_grid *grid = query->grid;
    uint32_t best = TRIGON_NONE;
    for (; cover_lowest(grid, cover) < best; ++*steps) {
        if (mask_admits(query->mask, cover_lowest(grid, cover)))
            return cover_lowest(grid, cover);
        if (cover < grid->first_link)
            break;
        cover_link link = grid->links[cover - grid->first_link];
        best = link.region < best && mask_admits(query->mask, link.region) ? link.region : best;
        cover = link.rest;
    }
    return best;
}

/* Whether a polygon of this region, or of a later one, could change the match. */
static bool may_improve(first_match match, uint32_t region) {
    return region < match.region || (region == match.region && match.touching);
}

static void write_match(first_answers answers, size_t at, first_match match) {
    answers.regions[at] = (int32_t)match.region;
    if (answers.on_boundary)
        answers.on_boundary[at] = match.touching;
}

static first_match first_in_rows(const locate_query *query, const grid_leaf *leaf, leaf_verdict verdict,
                                 size_t *steps) {
    first_match match = {first_in_cover(query, leaf->cover, steps), false};
    for (uint32_t rows = query_rows(query, verdict); rows; rows &= rows - 1) {
        uint32_t row = (uint32_t)__builtin_ctz(rows), region = leaf_region(leaf, row);
        if (may_improve(match, region) && mask_admits(query->mask, region))
            match = (first_match){region, !(verdict.sure >> row & 1)};
    }
    return match;
}

static trigon_status answer_from_list(const locate_query *query, const grid_leaf *leaf, first_answers answers,
                                      size_t at) {
    candidate_list list;
    candidates_list(query, leaf, answers.points[at], &list);
    first_match match = {first_in_cover(query, leaf->cover, &list.steps), false};
    const uint32_t *regions = query->index->outlines.regions;
    for (size_t i = 0; i < list.count && may_improve(match, regions[list.polygons[i]]); i++) {
        polygon_side side = candidate_side(query, &list, i);
        if (side != SIDE_OUTSIDE)
            match = (first_match){regions[list.polygons[i]], side == SIDE_BOUNDARY};
    }
    write_match(answers, at, match);
    return context_spend(query->context, list.steps);
}

/* Answers a point that the triangles left in doubt, from the outlines. Returns false if a candidate region
 * has more than one chain, since the grid of edges is then quicker. */
static bool answer_if_small(const locate_query *query, const grid_leaf *leaf, leaf_verdict verdict,
                            first_answers answers, size_t at, size_t *steps) {
    const outline_set *outlines = &query->index->outlines;
    first_match match = {first_in_cover(query, leaf->cover, steps), false};
    uint32_t tested = TRIGON_NONE;
    for (uint32_t rows = verdict.maybe; rows; rows &= rows - 1) {
        uint32_t region = leaf_region(leaf, (uint32_t)__builtin_ctz(rows));
        if (region == tested || !may_improve(match, region) || !mask_admits(query->mask, region))
            continue;
        const uint32_t *polygons = query->index->regions.region_starts + region;
        if (polygons[1] - polygons[0] > 1 || outlines->polygons[polygons[0]].chain_count > 1)
            return false;
        polygon_side side = outline_side(outlines, polygons[0], point_flush(answers.points[at]), steps);
        if (side == SIDE_INSIDE || (side == SIDE_BOUNDARY && !query->exclude_boundary))
            match = (first_match){region, side == SIDE_BOUNDARY};
        tested = region;
    }
    write_match(answers, at, match);
    return true;
}

/* Returns the steps taken. */
static size_t answer_probes(const locate_query *query, const point_block *block, first_answers answers,
                            point_list *doubts) {
    const uint64_t *mask = query->mask;
    size_t steps = 0;
    for (size_t i = 0; i < block->probed.count; i++) {
        const grid_leaf *leaf = block->probes[i].leaf;
        leaf_verdict verdict = block->verdicts[i];
        uint16_t at = block->probed.items[i];
        /* With no sure row this reads row 0 and masks its region to TRIGON_NONE, which saves a branch. */
        uint32_t none = verdict.sure == 0;
        uint32_t region = leaf_region(leaf, (uint32_t)__builtin_ctz(verdict.sure | none)) | (0 - none);
        region = region < leaf->lowest ? region : leaf->lowest;
        answers.regions[at] = (int32_t)region;
        bool masked = mask && !mask_admits(mask, region == TRIGON_NONE ? 0 : region);
        if (verdict.maybe == verdict.sure && !masked)
            continue;
        if (verdict.maybe == verdict.sure || query_is_exact(query))
            write_match(answers, at, first_in_rows(query, leaf, verdict, &steps));
        else if (!answer_if_small(query, leaf, verdict, answers, at, &steps))
            doubts->items[doubts->count++] = at;
    }
    return steps;
}

/* Answers for all but the points that triangles leave in doubt, which it lists. */
static trigon_status answer_block(const locate_query *query, const point_block *block, size_t count,
                                  first_answers answers, point_list *doubts) {
    for (size_t i = 0; i < count; i++)
        answers.regions[i] = (int32_t)(block->entries[i] - 1);
    for (size_t i = 0; query->mask && i < count; i++) {
        uint32_t region = block->entries[i] - 1, is_region = region < query->grid->first_link - 1;
        answers.regions[i] |= (int32_t)mask_admits(query->mask, region & (0 - is_region)) - 1;
    }
    if (answers.on_boundary)
        memset(answers.on_boundary, 0, count * sizeof *answers.on_boundary);
    doubts->count = 0;
    size_t steps = answer_probes(query, block, answers, doubts);
    for (size_t i = 0; i < block->involved.count; i++) {
        uint16_t at = block->involved.items[i];
        uint32_t entry = block->entries[at];
        if (entry_kind_of(entry) == ENTRY_COVER)
            answers.regions[at] = (int32_t)first_in_cover(query, entry, &steps);
        else
            TRY(answer_from_list(query, &query->grid->leaves[entry_index(entry)], answers, at));
    }
    return context_spend(query->context, steps);
}

/* Points in doubt are saved up over many blocks, so that their cache misses overlap too. */
typedef struct {
    size_t count;
    size_t places[BLOCK_POINTS];
} doubt_queue;

/* Empties the queue, whose places index the answers. `block` is scratch. */
static trigon_status settle_doubts(const locate_query *query, doubt_queue *queue, first_answers answers,
                                   point_block *block) {
    trigon_point points[BLOCK_POINTS];
    int32_t regions[BLOCK_POINTS];
    bool on_boundary[BLOCK_POINTS];
    point_list none;
    size_t count = queue->count;
    if (count == 0)
        return TRIGON_OK;
    for (size_t i = 0; i < count; i++)
        points[i] = answers.points[queue->places[i]];
    locate_query exact = query_made_exact(*query);
    TRY(query_block(&exact, points, 0, count, block));
    TRY(answer_block(&exact, block, count, (first_answers){points, regions, on_boundary}, &none));
    for (size_t i = 0; i < count; i++)
        write_match(answers, queue->places[i], (first_match){(uint32_t)regions[i], on_boundary[i]});
    queue->count = 0;
    return TRIGON_OK;
}

typedef struct {
    locate_query query;
    first_answers answers;
    size_t count;
} first_job;

static trigon_status locate_share(trigon_context *context, void *data, size_t share) {
    const first_job *job = data;
    first_answers all = job->answers;
    locate_query query = job->query;
    query.context = context;
    size_t start = share * TASK_POINTS;
    size_t end = job->count - start < TASK_POINTS ? job->count : start + TASK_POINTS;
    point_block block;
    point_list doubts;
    doubt_queue queue;
    queue.count = 0;
    for (; start < end; start += BLOCK_POINTS) {
        size_t size = end - start < BLOCK_POINTS ? end - start : BLOCK_POINTS;
        first_answers these = {all.points + start, all.regions + start,
                               all.on_boundary ? all.on_boundary + start : NULL};
        TRY(query_block(&query, all.points, start, size, &block));
        TRY(answer_block(&query, &block, size, these, &doubts));
        if (queue.count + doubts.count > BLOCK_POINTS)
            TRY(settle_doubts(&query, &queue, all, &block));
        for (size_t i = 0; i < doubts.count; i++)
            queue.places[queue.count++] = start + doubts.items[i];
    }
    return settle_doubts(&query, &queue, all, &block);
}

trigon_status index_locate_first(trigon_context *context, index_view view, trigon_locate_options options,
                                 const trigon_point *points, size_t count, int32_t *regions,
                                 bool *on_boundary) {
    if (view.subset)
        return subset_locate_first(context, view, options.exclude_boundary, points, count, regions,
                                   on_boundary);
    first_job job = {.answers.points = points, .count = count};
    job.answers.regions = regions;
    job.answers.on_boundary = on_boundary;
    /* Points in no region read bit 0 of the mask, and a mask of no regions has no such bit. */
    view.mask = view.index->regions.region_count ? view.mask : NULL;
    TRY(query_begin(context, view, options, &job.query));
    TRY(context_parallel(context, (count + TASK_POINTS - 1) / TASK_POINTS, locate_share, &job));
    return view.index->discs.count ? discs_locate_first(context, view, options.exclude_boundary, points,
                                                        count, regions, on_boundary)
                                   : TRIGON_OK;
}
