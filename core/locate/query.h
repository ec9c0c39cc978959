/* What the queries for the first region and for all regions share. */
#ifndef TRIGON_LOCATE_QUERY_H
#define TRIGON_LOCATE_QUERY_H

#include "core/locate/block.h"
#include "core/locate/index.h"

typedef struct locate_query {
    trigon_context *context;
    const flat_index *index;
    const uint64_t *mask;
    const layer_grid *grid; /* of triangles, or the index's own */
    const locate_kernel *kernel;
    bool exclude_boundary;
} locate_query;

static inline trigon_status query_begin(trigon_context *context, index_view view,
                                        trigon_locate_options options, locate_query *query) {
    const layer_grid *grid = view.triangles ? &view.triangles->grid : &view.index->edges;
    *query = (locate_query){
        context, view.index, view.mask, grid, kernel_for(options.simd), options.exclude_boundary};
    if (!query->kernel)
        return CONTEXT_FAIL(context, TRIGON_UNSUPPORTED, "this processor cannot run the %s path",
                            trigon_simd_name(options.simd));
    return context_check(context);
}

static inline bool query_is_exact(const locate_query *query) {
    return query->grid == &query->index->edges;
}

/* The same query in the grid of edges, for the points that triangles leave in doubt. */
static inline locate_query query_made_exact(locate_query query) {
    query.grid = &query.index->edges;
    return query;
}

static inline trigon_status query_block(const locate_query *query, const trigon_point *points, size_t start,
                                        size_t count, point_block *block) {
    const trigon_point *vertices = query_is_exact(query) ? query->index->regions.points : NULL;
    return block_locate(query->context, query->grid, vertices, query->kernel, points, start, count, block);
}

/* The rows of an exact verdict that match. */
static inline uint32_t query_rows(const locate_query *query, leaf_verdict verdict) {
    return query->exclude_boundary ? verdict.sure : verdict.maybe;
}

/* The polygons that may hold or touch a point, ascending. Those in its cell's cover may be left out. */
typedef struct candidate_list {
    const uint32_t *polygons;
    size_t count;
    uint32_t room[SHORTLIST_ROOM];
    trigon_point point; /* flushed */
    size_t steps;       /* of work done for the point */
} candidate_list;

/* For a leaf that is a list of polygons. */
static inline void candidates_list(const locate_query *query, const grid_leaf *leaf, trigon_point point,
                                   candidate_list *list) {
    list->polygons = list->room;
    list->steps = 0;
    list->point = point_flush(point);
    const slab *slabs = query->index->slabs;
    if (leaf->count > (slabs ? LONG_LIST_WITH_SLABS : LONG_LIST) &&
        shortlist_find(&query->index->polygon_tree, slabs, list->point, list->room, &list->count,
                       &list->steps))
        return;
    list->polygons = leaf_words(leaf, 0);
    list->count = leaf->count;
}

/* A region that is masked, and a boundary that the query excludes, read as outside. */
static inline polygon_side candidate_side(const locate_query *query, candidate_list *list, size_t candidate) {
    const outline_set *outlines = &query->index->outlines;
    uint32_t polygon = list->polygons[candidate];
    list->steps++;
    if (query->mask && !mask_admits(query->mask, outlines->regions[polygon]))
        return SIDE_OUTSIDE;
    polygon_side side = outline_side(outlines, polygon, list->point, &list->steps);
    return side == SIDE_BOUNDARY && query->exclude_boundary ? SIDE_OUTSIDE : side;
}

#endif
