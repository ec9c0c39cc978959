/* A search of the polygons' tree and of their outlines, which dives from the nearest open box each time. */
#include "core/locate/nearest_search.h"

#define IN_POLYGON_TREE UINT32_MAX
/* With more boxes open than this, the search is depth-first, which bounds their number. */
#define MOST_COMPARED 96

_Static_assert((int)OUTLINE_FAN <= (int)BOX_TREE_FAN, "one array holds the bounds of either's boxes");

/* A box of the polygons' tree, or of a polygon's outline. */
typedef struct node {
    double bound;
    uint32_t polygon; /* or IN_POLYGON_TREE */
    uint32_t level, index;
    uint32_t below; /* in an outline, where the next level's boxes start */
} node;

typedef struct tree_walk {
    nearest_search *search;
    size_t depth;
    node pending[MOST_COMPARED + BOX_TREE_LEVELS * BOX_TREE_FAN + OUTLINE_LEVELS * OUTLINE_FAN];
} tree_walk;

/* Is more than any reach for an empty box. */
static inline double box_bound(trigon_point point, trigon_box box) {
    trigon_point nearest = {greater(box.min.x, lesser(point.x, box.max.x)),
                            greater(box.min.y, lesser(point.y, box.max.y))};
    return point_distance_squared(nearest, point);
}

static double slab_bound(const nearest_search *search, slab band, trigon_box box) {
    if (search->options.metres)
        return earth_slab_bound(&search->place, band, box);
    double gap = slab_gap(band, search->point);
    return gap * gap;
}

/* Stacks those of a node's boxes that are in reach, with the nearest on top: the smallest, if several hold
 * the point. `child` stands for the first. `slabs` is NULL, or has one for each box. */
static inline void stack_boxes(tree_walk *walk, const trigon_box *boxes, const slab *slabs, uint32_t count,
                               node child) {
    const nearest_search *search = walk->search;
    node *top = walk->pending + walk->depth, *nearest = top;
    double least = INFINITY, reach = search->reach, bounds[BOX_TREE_FAN];
    bool metres = search->options.metres;
    if (metres)
        earth_box_bounds(&search->place, boxes, count, bounds);
    for (uint32_t i = 0; i < count; i++, child.index++) {
        child.bound = metres ? bounds[i] : box_bound(search->point, boxes[i]);
        if (slabs && child.bound <= reach)
            child.bound = greater(child.bound, slab_bound(search, slabs[i], boxes[i]));
        *top = child;
        double order = child.bound + 0x1p-60 * (boxes[i].max.x - boxes[i].min.x);
        nearest = order < least ? top : nearest;
        least = lesser(order, least);
        top += child.bound <= reach;
    }
    walk->depth = (size_t)(top - walk->pending);
    if (nearest < top) {
        node last = top[-1];
        top[-1] = *nearest;
        *nearest = last;
    }
}

static inline uint32_t at_most(uint32_t count, uint32_t most) {
    return count < most ? count : most;
}

static void open_polygons(tree_walk *walk, node parent) {
    const flat_index *index = walk->search->index;
    const box_tree *tree = &index->polygon_tree;
    uint32_t first = parent.index * BOX_TREE_FAN, start = tree->level_starts[parent.level - 1] + first;
    stack_boxes(walk, tree->boxes + start, index->slabs ? index->slabs + start : NULL,
                at_most(tree->level_starts[parent.level] - start, BOX_TREE_FAN),
                (node){.polygon = IN_POLYGON_TREE, .level = parent.level - 1, .index = first});
}

/* Goes from a polygon's box in the tree to the top of its outline, unless its region is passed over. */
static bool enter_polygon(const nearest_search *search, node *leaf) {
    const outline_set *set = &search->index->outlines;
    uint32_t polygon = search->index->polygon_tree.items[leaf->index];
    *leaf = (node){leaf->bound, polygon, outline_top_level(&set->polygons[polygon]), 0,
                   set->polygons[polygon].first_box + 1};
    return set->polygons[polygon].chain_count > 0 &&
           region_is_candidate(search->mask, search->options.ranks, set->regions[polygon]);
}

static void open_outline(tree_walk *walk, node parent) {
    const outline_set *set = &walk->search->index->outlines;
    uint32_t size = outline_level_size(&set->polygons[parent.polygon], parent.level - 1);
    uint32_t first = parent.index * OUTLINE_FAN;
    stack_boxes(walk, set->boxes + parent.below + first, NULL, at_most(size - first, OUTLINE_FAN),
                (node){0, parent.polygon, parent.level - 1, first, parent.below + size});
}

/* The point of an edge that seems nearest on a map at the place's own scale. */
static trigon_point seeming_nearest(const earth_place *place, trigon_point a, trigon_point b) {
    trigon_point start = point_minus(a, place->degrees), step = point_minus(b, a);
    start.x *= place->parallel;
    step.x *= place->parallel;
    return point_between(a, b, lesser(greater(-point_dot(start, step) / point_dot(step, step), 0), 1));
}

/* Each of these lists a chain's edges, and lowers the reach to an upper bound on the distance to the chain.
 */
static trigon_status list_in_metres(nearest_search *search, outline_chain chain, uint32_t region) {
    const trigon_point *points = search->index->outlines.points + chain.first;
    uint32_t count = chain.last - chain.first, nearest = 0;
    trigon_box boxes[CHAIN_EDGES] = {0};
    double bounds[CHAIN_EDGES] = {0};
    for (uint32_t i = 0; i < count; i++)
        boxes[i] = box_of_segment(points[i], points[i + 1]);
    earth_box_bounds(&search->place, boxes, count, bounds);
    for (uint32_t i = 0; i < count; i++) {
        if (search->index->slabs && bounds[i] <= search->reach) {
            slab line = slab_add(slab_along(point_minus(points[i + 1], points[i])), points + i, 2);
            bounds[i] = greater(bounds[i], slab_bound(search, line, boxes[i]));
        }
        nearest = bounds[i] < bounds[nearest] ? i : nearest;
    }
    if (bounds[nearest] > search->reach)
        return TRIGON_OK;
    trigon_point near = seeming_nearest(&search->place, points[nearest], points[nearest + 1]);
    /* The margin is for an edge's own distance, which is found by iteration. */
    search_narrow(search, earth_point_distance(&search->place, near) * (1 + 1e-6));
    for (uint32_t i = 0; i < count; i++)
        TRY(search_list_edge(search, bounds[i], region, chain.first + i));
    return TRIGON_OK;
}

static trigon_status list_in_plane(nearest_search *search, outline_chain chain, uint32_t region) {
    uint32_t count = chain.last - chain.first;
    double squares[CHAIN_EDGES];
    edge_estimates all = {INFINITY, 0};
    estimate_edges(search->point, (trigon_point){1, 1}, search->index->outlines.points + chain.first, count,
                   squares, &all);
    if (!search->holds_reach)
        search_narrow(search, sqrt(all.least) + estimate_error(sqrt(all.least), all));
    double reach = sqrt(search->reach), error = estimate_error(reach, all),
           most = (reach + error) * (reach + error);
    for (uint32_t i = 0; i < count; i++) {
        if (squares[i] > most)
            continue;
        double bound = greater(sqrt(squares[i]) - error, 0);
        TRY(search_list_edge(search, bound * bound, region, chain.first + i));
    }
    return TRIGON_OK;
}

static trigon_status open_chain(nearest_search *search, node leaf) {
    const outline_set *set = &search->index->outlines;
    outline_chain chain = set->chains[set->polygons[leaf.polygon].first_chain + leaf.index];
    uint32_t region = set->regions[leaf.polygon];
    return search->options.metres ? list_in_metres(search, chain, region)
                                  : list_in_plane(search, chain, region);
}

/* Drops the open boxes that are out of reach, and puts the nearest on top. */
static void choose_nearest(tree_walk *walk) {
    node *pending = walk->pending;
    size_t kept = 0, nearest = 0;
    double least = INFINITY, reach = walk->search->reach;
    for (size_t i = 0, depth = walk->depth; i < depth; i++) {
        double bound = pending[i].bound;
        pending[kept] = pending[i];
        nearest = bound <= least ? kept : nearest;
        least = lesser(bound, least);
        kept += bound <= reach;
    }
    walk->depth = kept;
    if (nearest < kept) {
        node last = pending[kept - 1];
        pending[kept - 1] = pending[nearest];
        pending[nearest] = last;
    }
}

trigon_status search_trees(nearest_search *search) {
    tree_walk walk; /* not zeroed: that would cost as much as a search */
    walk.search = search;
    walk.pending[0] = (node){.polygon = IN_POLYGON_TREE, .level = search->index->polygon_tree.levels};
    search->edges.count = 0;
    for (walk.depth = 1; walk.depth > 0;) {
        node next = walk.pending[--walk.depth];
        if (next.bound > search->reach)
            continue;
        if (next.polygon == IN_POLYGON_TREE && next.level == 0 && !enter_polygon(search, &next))
            continue;
        size_t depth = walk.depth;
        if (next.polygon == IN_POLYGON_TREE)
            open_polygons(&walk, next);
        else if (next.level > 0)
            open_outline(&walk, next);
        else
            TRY(open_chain(search, next));

        if (walk.depth <= depth && walk.depth <= MOST_COMPARED)
            choose_nearest(&walk);
        TRY(context_spend(search->context, search->options.metres ? 64 : 16));
    }
    return TRIGON_OK;
}
