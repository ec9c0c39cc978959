/* Turning what a grid says of each point into all the regions that hold it. */
#include "core/discs/query.h"
#include "core/locate/query.h"
#include "core/locate/subset.h"

typedef struct {
    index_vector regions;
    /* For one point. A hit is twice a region, plus 1 if the point is on the boundary of the polygon that gave
     * it. */
    index_vector hits;
    size_t limit;
} match_collector;

static void collector_free(match_collector *collector) {
    VECTOR_FREE(&collector->regions);
    VECTOR_FREE(&collector->hits);
}

static trigon_status add_hit(const locate_query *query, index_vector *hits, uint32_t region, bool touching) {
    return mask_admits(query->mask, region) ? VECTOR_PUSH(query->context, hits, 2 * region + touching)
                                            : TRIGON_OK;
}

static trigon_status gather_from_list(const locate_query *query, const grid_leaf *leaf, trigon_point point,
                                      index_vector *hits) {
    candidate_list list;
    candidates_list(query, leaf, point, &list);
    for (size_t i = 0; i < list.count; i++) {
        polygon_side side = candidate_side(query, &list, i);
        if (side != SIDE_OUTSIDE)
            TRY(add_hit(query, hits, query->index->outlines.regions[list.polygons[i]],
                        side == SIDE_BOUNDARY));
    }
    return context_spend(query->context, list.steps);
}

/* The verdict is empty unless the entry is a prepared leaf, and is not in doubt. */
static trigon_status gather_hits(const locate_query *query, uint32_t entry, leaf_verdict verdict,
                                 trigon_point point, index_vector *hits) {
    const layer_grid *grid = query->grid;
    uint32_t cover = entry;
    size_t steps = 1;
    hits->count = 0;
    if (entry_kind_of(entry) != ENTRY_COVER) {
        const grid_leaf *leaf = &grid->leaves[entry_index(entry)];
        if (entry_kind_of(entry) == ENTRY_EXACT)
            TRY(gather_from_list(query, leaf, point, hits));
        for (uint32_t rows = query_rows(query, verdict); rows; rows &= rows - 1) {
            uint32_t row = (uint32_t)__builtin_ctz(rows);
            TRY(add_hit(query, hits, leaf_region(leaf, row), !(verdict.sure >> row & 1)));
        }
        cover = leaf->cover;
    }
    for (; cover >= grid->first_link; steps++) {
        cover_link link = grid->links[cover - grid->first_link];
        TRY(add_hit(query, hits, link.region, false));
        cover = link.rest;
    }
    if (cover)
        TRY(add_hit(query, hits, cover - 1, false));
    return context_spend(query->context, steps);
}

/* Appends each region of the hits once. Its first hit is on the boundary only if all of them are. */
static trigon_status keep_hits(trigon_context *context, match_collector *collector, bool *touching) {
    index_vector_sort(&collector->hits);
    const uint32_t *hits = collector->hits.items;
    for (size_t i = 0; i < collector->hits.count; i++)
        if (i == 0 || hits[i] / 2 != hits[i - 1] / 2) {
            TRY(VECTOR_PUSH(context, &collector->regions, hits[i] / 2));
            *touching |= hits[i] & 1;
        }
    return TRIGON_OK;
}

/* Reads a block's points in order. */
typedef struct {
    locate_query query;
    point_block block;
    size_t point, probe;
} block_reader;

static uint32_t read_entry(block_reader *reader, leaf_verdict *verdict) {
    uint32_t entry = reader->block.entries[reader->point++];
    *verdict =
        entry_kind_of(entry) == ENTRY_LEAF ? reader->block.verdicts[reader->probe++] : (leaf_verdict){0};
    return entry;
}

/* Fills `first` for the points from points[start], and `second` for those that it leaves in doubt. */
static trigon_status fill_readers(block_reader *first, block_reader *second, const trigon_point *points,
                                  size_t start, size_t count) {
    TRY(query_block(&first->query, points, start, count, &first->block));
    first->point = first->probe = second->point = second->probe = 0;
    if (query_is_exact(&first->query))
        return TRIGON_OK;
    trigon_point doubts[BLOCK_POINTS];
    size_t found = 0;
    for (size_t i = 0; i < first->block.probed.count; i++)
        if (first->block.verdicts[i].maybe != first->block.verdicts[i].sure)
            doubts[found++] = points[start + first->block.probed.items[i]];
    return found ? query_block(&second->query, doubts, 0, found, &second->block) : TRIGON_OK;
}

/* The arrays start at the block's first point. `ends` gets the number of matches up to each point. */
static trigon_status answer_all(block_reader *first, block_reader *second, const trigon_point *points,
                                size_t count, match_collector *collector, size_t *ends, bool *on_boundary) {
    index_vector *regions = &collector->regions;
    for (size_t i = 0; i < count; i++) {
        const locate_query *query = &first->query;
        leaf_verdict verdict;
        uint32_t entry = read_entry(first, &verdict);
        if (verdict.maybe != verdict.sure && !query_is_exact(query)) {
            query = &second->query;
            entry = read_entry(second, &verdict);
        }
        bool touching = false;
        if (entry < query->grid->first_link) {
            TRY(VECTOR_PUSH(query->context, regions, entry - 1));
            regions->count -= entry == 0;
            regions->count -= query->mask && entry && !mask_admits(query->mask, entry - 1);
        } else {
            TRY(gather_hits(query, entry, verdict, points[i], &collector->hits));
            TRY(keep_hits(query->context, collector, &touching));
        }
        if (regions->count > collector->limit)
            return CONTEXT_FAIL(query->context, TRIGON_TOO_LARGE,
                                "the points have more than the limit of %zu matches in all",
                                collector->limit);
        ends[i] = regions->count;
        if (on_boundary)
            on_boundary[i] = touching;
    }
    return TRIGON_OK;
}

trigon_status index_locate_all(trigon_context *context, index_view view, trigon_locate_options options,
                               const trigon_point *points, size_t count, size_t match_limit,
                               trigon_matches *matches, bool *on_boundary) {
    *matches = (trigon_matches){0};
    if (view.subset)
        return subset_locate_all(context, view, options.exclude_boundary, points, count, match_limit, matches,
                                 on_boundary);
    block_reader first, second;
    TRY(query_begin(context, view, options, &first.query));
    second.query = query_made_exact(first.query);
    SCOPED_BY(collector_free) match_collector collector = {.limit = match_limit};
    SCOPED size_t *starts = NULL;
    TRY(ALLOCATE(context, &starts, count + 1));
    TRY(VECTOR_RESERVE(context, &collector.regions, count + 1));
    starts[0] = 0;
    for (size_t start = 0; start < count; start += BLOCK_POINTS) {
        size_t size = count - start < BLOCK_POINTS ? count - start : BLOCK_POINTS;
        TRY(fill_readers(&first, &second, points, start, size));
        TRY(answer_all(&first, &second, points + start, size, &collector, starts + start + 1,
                       on_boundary ? on_boundary + start : NULL));
    }
    matches->starts = TAKE(starts);
    matches->regions = TAKE(collector.regions.items);
    return view.index->discs.count ? discs_locate_all(context, view, options.exclude_boundary, points, count,
                                                      match_limit, matches, on_boundary)
                                   : TRIGON_OK;
}

void trigon_matches_free(trigon_matches *matches) {
    trigon_memory_free(matches->starts);
    trigon_memory_free(matches->regions);
    *matches = (trigon_matches){0};
}
