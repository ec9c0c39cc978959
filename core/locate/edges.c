/* The edges that a segment meets, in order along it. */
#include "core/locate/edges.h"
#include "core/base/offsets.h"
#include "core/locate/run.h"
#include "core/locate/traverse.h"

#include <stdlib.h>

enum {
    /* A box of more root cells than this is searched through the polygons' tree. */
    WIDE_BOX_CELLS = 16,
    INSERTION_SORT_MOST = 16
};

void edge_search_free(edge_search *search) {
    VECTOR_FREE(&search->entries);
    VECTOR_FREE(&search->polygons);
    VECTOR_FREE(&search->found);
}

directed_line shared_stretch(directed_line segment, trigon_point a, trigon_point b) {
    bool forward = point_before(segment.from, segment.to);
    trigon_point start = point_before(a, b) == forward ? a : b, end = point_before(a, b) == forward ? b : a;
    return (directed_line){point_before(segment.from, start) == forward ? start : segment.from,
                           point_before(end, segment.to) == forward ? end : segment.to};
}

directed_line gate_through(directed_line segment, trigon_point point) {
    trigon_point other = point;
    double *across = segment.from.x == segment.to.x ? &other.x : &other.y;
    *across = *across == 0 ? 1 : 0;
    return cross_sign(point, other, segment.from, segment.to) < 0 ? (directed_line){point, other}
                                                                  : (directed_line){other, point};
}

static directed_line gate_of(directed_line segment, trigon_point a, trigon_point b) {
    int turn = cross_sign(a, b, segment.from, segment.to);
    if (turn == 0)
        return gate_through(segment, shared_stretch(segment, a, b).from);
    return turn < 0 ? (directed_line){a, b} : (directed_line){b, a};
}

/* A bit for each of up to 31 edges, unless both its ends are surely on one side of the segment's line. */
static uint32_t edges_near_line(directed_line line, const trigon_point *points, uint32_t count) {
    double dx = line.to.x - line.from.x, dy = line.to.y - line.from.y;
    uint32_t on_left = 0, on_right = 0;
    for (uint32_t i = 0; i <= count; i++) {
        double left = dx * (points[i].y - line.from.y), right = dy * (points[i].x - line.from.x);
        double error = CROSS_ERROR * (fabs(left) + fabs(right));
        on_left |= (uint32_t)(left - right > error) << i;
        on_right |= (uint32_t)(right - left > error) << i;
    }
    return ~((on_left & on_left >> 1) | (on_right & on_right >> 1)) & ((1U << count) - 1);
}

/* For a run or a chain. */
static trigon_status test_edges(edge_search *search, uint32_t first, uint32_t last, uint32_t region) {
    const trigon_point *points = search->view.index->regions.points;
    directed_line segment = search->segment;
    uint32_t edges =
        search->is_box ? (1U << (last - first)) - 1 : edges_near_line(segment, points + first, last - first);
    for (; edges && !search->box_is_met; edges &= edges - 1) {
        uint32_t edge = first + (uint32_t)__builtin_ctz(edges);
        trigon_point a = points[edge], b = points[edge + 1];
        if (!boxes_meet(search->box, box_of_segment(a, b)))
            continue;
        if (search->is_box && !search->lists_box)
            search->box_is_met = line_meets_box(a, b, search->box);
        else if (search->is_box)
            TRY(VECTOR_PUSH(search->context, &search->found, (found_edge){.edge = edge, .region = region}));
        else if (!point_equal(a, b) && boxed_segments_meet(segment.from, segment.to, a, b))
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
    for (const outline_chain *chain = NULL; !search->box_is_met && (chain = outline_next_chain(&cursor));)
        TRY(test_edges(search, chain->first, chain->last, set->regions[polygon]));
    return context_spend(search->context, cursor.steps);
}

/* A segment's leaves lie apart in memory, so their points are fetched together. */
static void fetch_runs(const edge_search *search) {
    const flat_index *index = search->view.index;
    for (size_t i = 0; i < search->entries.count; i++) {
        uint32_t entry = search->entries.items[i];
        const grid_leaf *leaf = &index->edges.leaves[entry_index(entry)];
        for (uint32_t row = 0; entry_kind_of(entry) == ENTRY_LEAF && row < leaf->count; row++) {
            edge_run run = leaf_run(leaf, row);
            __builtin_prefetch(index->regions.points + run.first);
            __builtin_prefetch(index->regions.points + run.first + run.edges);
        }
    }
}

static trigon_status test_runs(edge_search *search, const grid_leaf *leaf) {
    for (uint32_t row = 0; row < leaf->count && !search->box_is_met; row++) {
        edge_run run = leaf_run(leaf, row);
        if (mask_admits(search->view.mask, leaf_region(leaf, row)))
            TRY(test_edges(search, run.first, run.first + run.edges, leaf_region(leaf, row)));
    }
    return TRIGON_OK;
}

trigon_status edge_search_polygons(edge_search *search, uint32_t region, trigon_box box,
                                   const directed_line *along) {
    const flat_index *index = search->view.index;
    index_vector *polygons = &search->polygons;
    const uint32_t *starts = index->regions.region_starts;
    uint32_t first = region == TRIGON_NONE ? 0 : starts[region];
    uint32_t end = region == TRIGON_NONE ? index->outlines.polygon_count : starts[region + 1];
    polygons->count = 0;
    if (end - first <= FEW_POLYGONS) {
        for (uint32_t polygon = first; polygon < end; polygon++)
            if (boxes_meet(box, outline_box(&index->outlines, polygon)))
                TRY(VECTOR_PUSH(search->context, polygons, polygon));
    } else {
        TRY(along
                ? box_tree_find_along(search->context, &index->polygon_tree, along->from, along->to, polygons)
                : box_tree_find(search->context, &index->polygon_tree, box, polygons));
    }
    size_t kept = 0;
    for (size_t i = 0; i < polygons->count; i++) {
        uint32_t polygon = polygons->items[kept] = polygons->items[i];
        kept += polygon >= first && polygon < end &&
                mask_admits(search->view.mask, index->outlines.regions[polygon]);
    }
    polygons->count = kept;
    return TRIGON_OK;
}

static trigon_status search_trees(edge_search *search, uint32_t region) {
    TRY(edge_search_polygons(search, region, search->box, search->is_box ? NULL : &search->segment));
    for (size_t i = 0; i < search->polygons.count && !search->box_is_met; i++)
        TRY(test_polygon(search, search->polygons.items[i]));
    return TRIGON_OK;
}

/* If any list of polygons on the way is long, the polygons' tree takes the place of the grid. */
static trigon_status search_grid(edge_search *search) {
    const flat_index *index = search->view.index;
    directed_line segment = search->segment;
    index_vector *polygons = &search->polygons;
    polygons->count = 0;
    TRY(search->is_box
            ? grid_traverse_box(search->context, &index->edges, search->box, &search->entries)
            : grid_traverse(search->context, &index->edges, segment.from, segment.to, &search->entries));
    if (search->entries.count == 0)
        return TRIGON_OK;
    if (!search->is_box)
        fetch_runs(search);
    for (size_t i = 0; i < search->entries.count && !search->box_is_met; i++) {
        uint32_t entry = search->entries.items[i];
        const grid_leaf *leaf = &index->edges.leaves[entry_index(entry)];
        if (entry_kind_of(entry) == ENTRY_LEAF) {
            TRY(test_runs(search, leaf));
        } else if (leaf->count <= LONG_LIST) {
            for (uint32_t row = 0; row < leaf->count; row++)
                TRY(VECTOR_PUSH(search->context, polygons, leaf_words(leaf, 0)[row]));
            TRY(context_spend(search->context, leaf->count));
        } else {
            return search_trees(search, TRIGON_NONE);
        }
    }
    index_vector_make_set(polygons);
    for (size_t i = 0; i < polygons->count; i++)
        TRY(test_polygon(search, polygons->items[i]));
    return TRIGON_OK;
}

static int compare_edges(const void *left, const void *right) {
    const found_edge *one = left, *other = right;
    return (one->edge > other->edge) - (one->edge < other->edge);
}

/* The grid gives an edge once for each of its leaves. */
static void make_set(edge_search *search) {
    found_edge *found = search->found.items;
    size_t count = search->found.count, kept = 0;
    if (count > INSERTION_SORT_MOST)
        qsort(found, count, sizeof *found, compare_edges);
    for (size_t i = 0; i < count; i++) {
        found_edge item = found[i];
        size_t place = kept;
        while (place > 0 && found[place - 1].edge > item.edge)
            place--;
        if (place > 0 && found[place - 1].edge == item.edge)
            continue;
        for (size_t moved = kept++; moved > place; moved--)
            found[moved] = found[moved - 1];
        found[place] = item;
    }
    search->found.count = kept;
}

trigon_status edge_search_segment(edge_search *search, uint32_t region, directed_line segment) {
    const flat_index *index = search->view.index;
    search->segment = segment;
    search->box = box_of_segment(segment.from, segment.to);
    search->is_box = search->box_is_met = false;
    search->found.count = 0;
    if (boxes_meet(search->box, index->box))
        TRY(region == TRIGON_NONE && index->edges.root ? search_grid(search) : search_trees(search, region));
    make_set(search);
    return context_spend(search->context, 1 + 64 * search->found.count);
}

static trigon_status search_box(edge_search *search, trigon_box box, bool lists) {
    const flat_index *index = search->view.index;
    search->segment = (directed_line){box.min, box.max};
    search->box = box;
    search->is_box = true;
    search->lists_box = lists;
    search->box_is_met = false;
    double scale = index->edges.frame.scale;
    bool is_wide =
        ((box.max.x - box.min.x) * scale + 1) * ((box.max.y - box.min.y) * scale + 1) > WIDE_BOX_CELLS;
    if (!boxes_meet(box, index->box))
        return TRIGON_OK;
    return index->edges.root && !is_wide ? search_grid(search) : search_trees(search, TRIGON_NONE);
}

trigon_status edge_search_box(edge_search *search, trigon_box box, bool *is_met) {
    search->found.count = 0;
    TRY(search_box(search, box, false));
    *is_met = search->box_is_met;
    return TRIGON_OK;
}

trigon_status edge_search_boxes(edge_search *search, const trigon_box *boxes, size_t count) {
    search->found.count = 0;
    for (size_t i = 0; i < count; i++)
        TRY(search_box(search, boxes[i], true));
    make_set(search);
    return context_spend(search->context, count + 8 * search->found.count);
}

static int compare_along(const void *left, const void *right) {
    const found_edge *one = left, *other = right;
    bool has_length = !point_equal(one->segment->from, one->segment->to);
    int side = has_length ? crossing_side(other->gate, *one->segment, one->gate) : 0;
    return side ? -side : compare_edges(one, other);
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

typedef VECTOR(trigon_edge_hit) hit_vector;

static trigon_status add_hits(edge_search *search, trigon_segment segment, size_t limit, hit_vector *hits) {
    TRY(edge_search_segment(search, TRIGON_NONE,
                            (directed_line){point_flush(segment.from), point_flush(segment.to)}));
    found_edge *found = search->found.items;
    if (search->found.count > limit - hits->count)
        return CONTEXT_FAIL(search->context, TRIGON_TOO_LARGE,
                            "the segments meet more than the limit of %zu edges in all", limit);
    if (search->found.count > 1)
        qsort(found, search->found.count, sizeof *found, compare_along);
    for (size_t i = 0; i < search->found.count; i++)
        TRY(VECTOR_PUSH(search->context, hits, make_hit(&search->view.index->regions, &found[i])));
    return TRIGON_OK;
}

trigon_status index_locate_edges(trigon_context *context, index_view view, const trigon_segment *segments,
                                 size_t count, size_t hit_limit, trigon_edge_hits *hits) {
    *hits = (trigon_edge_hits){0};
    TRY(context_check(context));
    SCOPED_BY(edge_search_free) edge_search search = {.context = context, .view = view};
    SCOPED hit_vector all = {0};
    SCOPED size_t *starts = NULL;
    TRY(ALLOCATE(context, &starts, count + 1));
    starts[0] = 0;
    for (size_t i = 0; i < count; i++) {
        trigon_point from = segments[i].from, to = segments[i].to;
        bool is_missing = isnan(from.x) || isnan(from.y) || isnan(to.x) || isnan(to.y);
        if (!is_missing && !(point_in_range(from) && point_in_range(to)))
            return coordinates_refuse(context, i);
        if (!is_missing)
            TRY(add_hits(&search, segments[i], hit_limit, &all));
        starts[i + 1] = all.count;
    }
    hits->starts = TAKE(starts);
    hits->hits = TAKE(all.items);
    return TRIGON_OK;
}

void trigon_edge_hits_free(trigon_edge_hits *hits) {
    trigon_memory_free(hits->starts);
    trigon_memory_free(hits->hits);
    *hits = (trigon_edge_hits){0};
}
