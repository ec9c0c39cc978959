/* The edges that a segment meets, in order along it. */
#include "core/base/offsets.h"
#include "core/exact/crossing.h"
#include "core/locate/index.h"
#include "core/locate/run.h"
#include "core/locate/traverse.h"

#include <stdlib.h>

/* An edge that is met, with what it takes to order it without rounding. */
typedef struct {
    const directed_line *segment;
    /* Crosses the segment where the edge is first met, with the segment's earlier points on its left. */
    directed_line gate;
    uint32_t edge, region; /* an edge is named by its first point */
} found_edge;

typedef struct {
    trigon_context *context;
    index_view view;
    directed_line segment; /* flushed */
    trigon_box box;
    index_vector entries, polygons;
    VECTOR(found_edge) found; /* an edge may be there once for each leaf */
    VECTOR(trigon_edge_hit) hits;
} edge_search;

static void search_free(edge_search *search) {
    VECTOR_FREE(&search->entries);
    VECTOR_FREE(&search->polygons);
    VECTOR_FREE(&search->found);
    VECTOR_FREE(&search->hits);
}

/* For an edge along the segment's line that meets it, or a segment of no length on the edge: the first and
 * the last point of the segment that they share. */
static directed_line shared_stretch(directed_line segment, trigon_point a, trigon_point b) {
    bool forward = point_before(segment.from, segment.to);
    trigon_point start = point_before(a, b) == forward ? a : b, end = point_before(a, b) == forward ? b : a;
    return (directed_line){point_before(segment.from, start) == forward ? start : segment.from,
                           point_before(end, segment.to) == forward ? end : segment.to};
}

static directed_line gate_of(directed_line segment, trigon_point a, trigon_point b) {
    int turn = cross_sign(a, b, segment.from, segment.to);
    if (turn == 0) {
        /* A line along an axis, through the first point shared. */
        a = b = shared_stretch(segment, a, b).from;
        double *across = segment.from.x == segment.to.x ? &b.x : &b.y;
        *across = *across == 0 ? 1 : 0;
        turn = cross_sign(a, b, segment.from, segment.to);
    }
    return turn < 0 ? (directed_line){a, b} : (directed_line){b, a};
}

static trigon_status test_edges(edge_search *search, uint32_t first, uint32_t last, uint32_t region) {
    const trigon_point *points = search->view.index->regions.points;
    directed_line segment = search->segment;
    for (uint32_t edge = first; edge < last; edge++) {
        trigon_point a = points[edge], b = points[edge + 1];
        if (boxes_meet(search->box, box_of_segment(a, b)) && !point_equal(a, b) &&
            boxed_segments_meet(segment.from, segment.to, a, b))
            TRY(VECTOR_PUSH(search->context, &search->found,
                            (found_edge){&search->segment, gate_of(segment, a, b), edge, region}));
    }
    return context_spend(search->context, last - first);
}

static trigon_status test_polygon(edge_search *search, uint32_t polygon) {
    const outline_set *set = &search->view.index->outlines;
    if (!mask_admits(search->view.mask, set->regions[polygon]))
        return TRIGON_OK;
    outline_cursor cursor;
    outline_search(&cursor, set, polygon, search->box);
    for (const outline_chain *chain = NULL; (chain = outline_next_chain(&cursor));)
        TRY(test_edges(search, chain->first, chain->last, set->regions[polygon]));
    return context_spend(search->context, cursor.steps);
}

static trigon_status test_runs(edge_search *search, const grid_leaf *leaf) {
    for (uint32_t row = 0; row < leaf->count; row++) {
        edge_run run = leaf_run(leaf, row);
        if (mask_admits(search->view.mask, leaf_region(leaf, row)))
            TRY(test_edges(search, run.first, run.first + run.edges, leaf_region(leaf, row)));
    }
    return TRIGON_OK;
}

/* If any list of polygons on the way is long, the polygons' tree takes the place of the grid. */
static trigon_status find_edges(edge_search *search) {
    const flat_index *index = search->view.index;
    directed_line segment = search->segment;
    index_vector *polygons = &search->polygons;
    polygons->count = 0;
    TRY(grid_traverse(search->context, &index->edges, segment.from, segment.to, &search->entries));
    for (size_t i = 0; i < search->entries.count; i++) {
        uint32_t entry = search->entries.items[i];
        const grid_leaf *leaf = &index->edges.leaves[entry_index(entry)];
        if (entry_kind_of(entry) == ENTRY_LEAF) {
            TRY(test_runs(search, leaf));
        } else if (leaf->count <= LONG_LIST) {
            for (uint32_t row = 0; row < leaf->count; row++)
                TRY(VECTOR_PUSH(search->context, polygons, leaf_words(leaf, 0)[row]));
            TRY(context_spend(search->context, leaf->count));
        } else {
            search->found.count = 0;
            TRY(box_tree_find_along(search->context, &index->polygon_tree, segment.from, segment.to,
                                    polygons));
            break;
        }
    }
    index_vector_make_set(polygons);
    for (size_t i = 0; i < polygons->count; i++)
        TRY(test_polygon(search, polygons->items[i]));
    return TRIGON_OK;
}

static int compare_along(const void *left, const void *right) {
    const found_edge *one = left, *other = right;
    if (one->edge == other->edge)
        return 0;
    bool has_length = !point_equal(one->segment->from, one->segment->to);
    int side = has_length ? crossing_side(other->gate, *one->segment, one->gate) : 0;
    return side ? -side : one->edge < other->edge ? -1 : 1;
}

static void describe_contact(directed_line segment, trigon_edge_hit *hit) {
    trigon_point a = hit->edge.from, b = hit->edge.to;
    if (cross_sign(a, b, segment.from, segment.to) == 0) {
        directed_line shared = shared_stretch(segment, a, b);
        hit->contact = point_equal(shared.from, shared.to) ? TRIGON_EDGE_TOUCHES : TRIGON_EDGE_OVERLAPS;
        hit->at = shared.from;
    } else {
        hit->contact =
            segments_cross(a, b, segment.from, segment.to) ? TRIGON_EDGE_CROSSES : TRIGON_EDGE_TOUCHES;
        hit->at = crossing_point(a, b, segment.from, segment.to);
    }
}

static trigon_edge_hit make_hit(const trigon_regions *regions, const found_edge *found) {
    const uint32_t *polygons = regions->region_starts + found->region;
    uint32_t ring = regions->polygon_starts[polygons[0]];
    ring += group_of(regions->ring_starts + ring, regions->polygon_starts[polygons[1]] - ring, found->edge);
    uint32_t polygon = group_of(regions->polygon_starts + polygons[0], polygons[1] - polygons[0], ring);
    trigon_edge_hit hit = {found->region, polygon, ring - regions->polygon_starts[polygons[0] + polygon],
                           found->edge - regions->ring_starts[ring],
                           .edge = {regions->points[found->edge], regions->points[found->edge + 1]}};
    describe_contact(*found->segment, &hit);
    return hit;
}

static trigon_status add_hits(edge_search *search, trigon_segment segment, size_t limit) {
    search->segment = (directed_line){point_flush(segment.from), point_flush(segment.to)};
    search->box = box_of_segment(search->segment.from, search->segment.to);
    search->found.count = 0;
    if (boxes_meet(search->box, search->view.index->box))
        TRY(find_edges(search));
    found_edge *found = search->found.items;
    if (search->found.count > 1)
        qsort(found, search->found.count, sizeof *found, compare_along);
    for (size_t i = 0; i < search->found.count; i++) {
        if (i > 0 && found[i].edge == found[i - 1].edge)
            continue;
        if (search->hits.count == limit)
            return CONTEXT_FAIL(search->context, TRIGON_TOO_LARGE,
                                "the segments meet more than the limit of %zu edges in all", limit);
        TRY(VECTOR_PUSH(search->context, &search->hits, make_hit(&search->view.index->regions, &found[i])));
    }
    return context_spend(search->context, 1 + 64 * search->found.count);
}

trigon_status index_locate_edges(trigon_context *context, index_view view, const trigon_segment *segments,
                                 size_t count, size_t hit_limit, trigon_edge_hits *hits) {
    *hits = (trigon_edge_hits){0};
    TRY(context_check(context));
    SCOPED_BY(search_free) edge_search search = {.context = context, .view = view};
    SCOPED size_t *starts = NULL;
    TRY(ALLOCATE(context, &starts, count + 1));
    starts[0] = 0;
    for (size_t i = 0; i < count; i++) {
        trigon_point from = segments[i].from, to = segments[i].to;
        bool is_missing = isnan(from.x) || isnan(from.y) || isnan(to.x) || isnan(to.y);
        if (!is_missing && !(point_in_range(from) && point_in_range(to)))
            return coordinates_refuse(context, i);
        if (!is_missing)
            TRY(add_hits(&search, segments[i], hit_limit));
        starts[i + 1] = search.hits.count;
    }
    hits->starts = TAKE(starts);
    hits->hits = TAKE(search.hits.items);
    return TRIGON_OK;
}

void trigon_edge_hits_free(trigon_edge_hits *hits) {
    trigon_memory_free(hits->starts);
    trigon_memory_free(hits->hits);
    *hits = (trigon_edge_hits){0};
}
