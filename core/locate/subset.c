#include "core/locate/subset.h"
#include "core/exact/coordinates.h"

typedef struct {
    index_view view;
    bool exclude_boundary;
    trigon_point point; /* flushed */
    size_t next, steps;
} subset_search;

static trigon_status begin_search(trigon_context *context, subset_search *search, const trigon_point *points,
                                  size_t index) {
    trigon_point point = points[index];
    if (!point_in_range(point) && !isnan(point.x) && !isnan(point.y))
        return coordinates_refuse(context, index);
    size_t steps = search->steps + search->view.subset->count / 16;
    search->point = point_flush(point);
    search->next = search->steps = 0;
    return context_spend(context, steps);
}

static polygon_side region_side(subset_search *search, uint32_t region) {
    const flat_index *index = search->view.index;
    const uint32_t *polygons = index->regions.region_starts + region;
    polygon_side best = SIDE_OUTSIDE;
    for (uint32_t polygon = polygons[0]; polygon < polygons[1] && best != SIDE_INSIDE;
         polygon++, search->steps++) {
        if (index->outlines.polygons[polygon].chain_count == 0)
            continue;
        polygon_side side = outline_side(&index->outlines, polygon, search->point, &search->steps);
        best = side > best ? side : best;
    }
    return best;
}

/* The next region that holds the point, or TRIGON_NONE. */
static uint32_t next_match(subset_search *search, bool *touching) {
    const region_subset *subset = search->view.subset;
    for (size_t at = search->next; at < subset->count; at++) {
        if (!box_holds(subset->boxes[at], search->point) || !mask_admits(subset->mask, subset->regions[at]))
            continue;
        polygon_side side = region_side(search, subset->regions[at]);
        if (side == SIDE_INSIDE || (side == SIDE_BOUNDARY && !search->exclude_boundary)) {
            search->next = at + 1;
            *touching |= side == SIDE_BOUNDARY;
            return subset->regions[at];
        }
    }
    return TRIGON_NONE;
}

trigon_status subset_locate_first(trigon_context *context, index_view view, bool exclude_boundary,
                                  const trigon_point *points, size_t count, int32_t *regions,
                                  bool *on_boundary) {
    subset_search search = {view, .exclude_boundary = exclude_boundary};
    for (size_t index = 0; index < count; index++) {
        bool touching = false;
        TRY(begin_search(context, &search, points, index));
        regions[index] = (int32_t)next_match(&search, &touching);
        if (on_boundary)
            on_boundary[index] = touching;
    }
    return context_spend(context, search.steps);
}

trigon_status subset_locate_all(trigon_context *context, index_view view, bool exclude_boundary,
                                const trigon_point *points, size_t count, size_t match_limit,
                                trigon_matches *matches, bool *on_boundary) {
    subset_search search = {view, .exclude_boundary = exclude_boundary};
    SCOPED size_t *starts = NULL;
    SCOPED index_vector regions = {0};
    TRY(ALLOCATE_ZEROED(context, &starts, count + 1));
    TRY(VECTOR_RESERVE(context, &regions, count + 1));
    for (size_t index = 0; index < count; index++) {
        bool touching = false;
        TRY(begin_search(context, &search, points, index));
        for (uint32_t region; (region = next_match(&search, &touching)) != TRIGON_NONE;)
            TRY(VECTOR_PUSH(context, &regions, region));
        if (regions.count > match_limit)
            return CONTEXT_FAIL(context, TRIGON_TOO_LARGE, "the points have more than %zu matches",
                                match_limit);
        starts[index + 1] = regions.count;
        if (on_boundary)
            on_boundary[index] = touching;
    }
    TRY(context_spend(context, search.steps));
    matches->starts = TAKE(starts);
    matches->regions = TAKE(regions.items);
    return TRIGON_OK;
}
