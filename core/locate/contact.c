#include "core/locate/contact.h"
#include "core/exact/crossing.h"
#include "core/exact/predicates.h"

/* A box of a polygon's tree. */
typedef struct {
    const outline_polygon *polygon;
    const trigon_box *box;
    open_box place;
} tree_node;

static tree_node top_of(const outline_set *set, uint32_t polygon) {
    const outline_polygon *tree = &set->polygons[polygon];
    return (tree_node){tree, set->boxes + tree->first_box, {outline_top_level(tree), 0, tree->first_box + 1}};
}

/* Writes the children of a node above the chains, and returns how many it has. */
static inline uint32_t open_node(const outline_set *set, const tree_node *node, tree_node *children) {
    open_box parent = node->place;
    uint32_t size = outline_level_size(node->polygon, parent.level - 1), first = parent.index * OUTLINE_FAN;
    uint32_t count = size - first < OUTLINE_FAN ? size - first : OUTLINE_FAN;
    for (uint32_t i = 0; i < count; i++)
        children[i] = (tree_node){node->polygon,
                                  set->boxes + parent.below + first + i,
                                  {parent.level - 1, first + i, parent.below + size}};
    return count;
}

static outline_chain chain_of(const outline_set *set, const tree_node *node) {
    return set->chains[node->polygon->first_chain + node->place.index];
}

/* Whether the points from `first` to `last` are all equal. */
static bool stands_still(contact_search *search, uint32_t first, uint32_t last) {
    const trigon_point *points = search->set->points;
    for (; first < last && point_equal(points[first], points[first + 1]); first++)
        search->steps++;
    return first == last;
}

/* Whether the edges ab and bc, which have length, run along each other. */
static inline bool turns_back(trigon_point a, trigon_point b, trigon_point c) {
    return orientation(a, b, c) == 0 && point_before(a, b) != point_before(b, c);
}

/* For two edges whose boxes meet, named by their first points. `ring` is theirs, or TRIGON_NONE if they are
 * of different rings. */
static bool edges_are_clear(contact_search *search, uint32_t one, uint32_t other, uint32_t ring) {
    uint32_t early = one < other ? one : other, late = one < other ? other : one;
    const trigon_point *points = search->set->points;
    trigon_point a = points[early], b = points[early + 1], c = points[late], d = points[late + 1];
    search->steps += 2;
    if (point_equal(a, b) || point_equal(c, d))
        return true;
    if (ring != TRIGON_NONE) {
        const uint32_t *starts = search->set->ring_starts + ring;
        bool follows = point_equal(b, c) && stands_still(search, early + 1, late);
        bool closes = !follows && point_equal(d, a) && stands_still(search, starts[0], early) &&
                      stands_still(search, late + 1, starts[1] - 1);
        if (follows || closes)
            return follows ? !turns_back(a, b, d) : !turns_back(c, d, b);
    }
    if (!boxed_segments_meet(a, b, c, d))
        return true;
    if (segments_cross(a, b, c, d))
        search->fault = crossing_point(a, b, c, d);
    return false;
}

/* A ring's vertex, between its two neighbours. */
typedef struct {
    trigon_point before, at, after;
} ring_corner;

static ring_corner corner_at(const outline_set *set, uint32_t ring, uint32_t point) {
    uint32_t start = set->ring_starts[ring], last = set->ring_starts[ring + 1] - 1;
    return (ring_corner){set->points[(point == start ? last : point) - 1], set->points[point],
                         set->points[(point == last ? start : point) + 1]};
}

/* 1 if a point is left of the way through a corner, -1 if right, and 0 if on the line of either edge. */
static int side_of_corner(ring_corner corner, trigon_point point) {
    int in = orientation(corner.before, corner.at, point), out = orientation(corner.at, corner.after, point);
    if (in == 0 || out == 0)
        return 0;
    return in == out ? in : orientation(corner.before, corner.at, corner.after) >= 0 ? -1 : 1;
}

/* Whether two edges meet only at a common end, where neither's ring passes to the other side of the other. */
static bool rings_only_touch(const outline_set *set, uint32_t one, uint32_t ring, uint32_t other,
                             uint32_t other_ring) {
    for (uint32_t ends = 0; ends < 4; ends++) {
        ring_corner a = corner_at(set, ring, one + ends / 2),
                    b = corner_at(set, other_ring, other + ends % 2);
        if (point_equal(a.at, b.at))
            return side_of_corner(b, a.before) * side_of_corner(b, a.after) > 0;
    }
    return false;
}

typedef double two_doubles __attribute__((vector_size(16)));
typedef int64_t two_masks __attribute__((vector_size(16)));

/* A bit for each edge from `first` up to `count` whose box meets `box`. To save branches it reads the points
 * of a whole chain, for which the regions are padded. */
static inline uint32_t edges_in_box(const trigon_point *points, uint32_t first, uint32_t count,
                                    trigon_box box) {
    two_doubles min = {box.min.x, box.min.y}, max = {box.max.x, box.max.y},
                from = {points[first].x, points[first].y};
    two_masks before = from<min, after = from> max, missed = {0};
#pragma GCC unroll 8
    for (uint32_t i = first; i < CHAIN_EDGES; i++) {
        two_doubles to = {points[i + 1].x, points[i + 1].y};
        missed |= ((before & (to < min)) | (after & (to > max))) & (1 << i);
        before = to < min;
        after = to > max;
    }
    return ~(uint32_t)(missed[0] | missed[1]) & ((1U << count) - 1) >> first << first;
}

static bool chains_are_clear(contact_search *search, const tree_node *one, const tree_node *other) {
    outline_chain a = chain_of(search->set, one), b = chain_of(search->set, other);
    const trigon_point *points = search->set->points;
    uint32_t ring = a.ring == b.ring ? a.ring : TRIGON_NONE;
    search->steps += CHAIN_EDGES;
    for (uint32_t near = edges_in_box(points + a.first, 0, a.last - a.first, *other->box); near;
         near &= near - 1) {
        uint32_t edge = a.first + (uint32_t)__builtin_ctz(near);
        uint32_t met = edges_in_box(points + b.first, 0, b.last - b.first,
                                    box_of_segment(points[edge], points[edge + 1]));
        search->steps += CHAIN_EDGES;
        for (; met; met &= met - 1) {
            uint32_t second = b.first + (uint32_t)__builtin_ctz(met);
            if (!edges_are_clear(search, edge, second, ring) &&
                (one->polygon == other->polygon ||
                 !rings_only_touch(search->set, edge, a.ring, second, b.ring)))
                return false;
        }
    }
    return true;
}

static bool chain_is_clear(contact_search *search, outline_chain chain) {
    const trigon_point *points = search->set->points + chain.first;
    uint32_t count = chain.last - chain.first;
    search->steps += 2 * CHAIN_EDGES;
    uint64_t pairs = 0; /* byte i has a bit for each edge after the next whose box meets that of edge i */
#pragma GCC unroll 8
    for (uint32_t i = 0; i + 2 < CHAIN_EDGES; i++)
        pairs |= (uint64_t)edges_in_box(points, i + 2, count, box_of_segment(points[i], points[i + 1]))
                 << 8 * i;
    for (; pairs; pairs &= pairs - 1) {
        uint32_t pair = (uint32_t)__builtin_ctzll(pairs);
        if (!edges_are_clear(search, chain.first + pair / 8, chain.first + pair % 8, chain.ring))
            return false;
    }
    for (const trigon_point *at = points + 1; at < points + count; at++)
        if (turns_back(at[-1], at[0], at[1]) && !point_equal(at[-1], at[0]) && !point_equal(at[0], at[1]))
            return false;
    return true;
}

/* For two nodes whose boxes meet. */
// NOLINTNEXTLINE(misc-no-recursion): at most twice OUTLINE_LEVELS deep
static bool nodes_are_clear(contact_search *search, const tree_node *one, const tree_node *other) {
    if (search->steps > search->step_limit)
        return false;
    const tree_node *high = one->place.level >= other->place.level ? one : other,
                    *low = high == one ? other : one;
    if (high->place.level == 0)
        return chains_are_clear(search, one, other);
    tree_node children[OUTLINE_FAN];
    uint32_t count = open_node(search->set, high, children), met = 0;
    search->steps += OUTLINE_FAN;
    for (uint32_t i = 0; i < count; i++)
        met |= (uint32_t)boxes_meet(*children[i].box, *low->box) << i;
    for (; met; met &= met - 1)
        if (!nodes_are_clear(search, &children[__builtin_ctz(met)], low))
            return false;
    return true;
}

// NOLINTNEXTLINE(misc-no-recursion): at most OUTLINE_LEVELS deep
static bool node_is_clear(contact_search *search, const tree_node *node) {
    if (node->place.level == 0)
        return chain_is_clear(search, chain_of(search->set, node));
    tree_node children[OUTLINE_FAN];
    uint32_t count = open_node(search->set, node, children);
    for (uint32_t i = 0; i < count; i++) {
        if (!node_is_clear(search, &children[i]))
            return false;
        for (uint32_t j = 0; j < i; j++)
            if (boxes_meet(*children[j].box, *children[i].box) &&
                !nodes_are_clear(search, &children[j], &children[i]))
                return false;
    }
    return true;
}

bool contact_none_within(contact_search *search, uint32_t polygon) {
    tree_node top = top_of(search->set, polygon);
    return node_is_clear(search, &top);
}

bool contact_none_between(contact_search *search, uint32_t polygon, uint32_t other) {
    tree_node one = top_of(search->set, polygon), two = top_of(search->set, other);
    return !boxes_meet(*one.box, *two.box) || nodes_are_clear(search, &one, &two);
}
