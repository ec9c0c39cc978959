/* The crossing-number test, exactly: counts the edges that cross a ray going right from the point. An edge
 * crosses the ray's line if exactly one of its ends is above it. */
#include "core/locate/outline.h"
#include "core/locate/ray.h"

/* Whether the chains from `first` to `last` cross the line at height y an odd number of times. Along a ring
 * only the two ends count, and a whole ring crosses evenly, so four points decide. */
static bool chains_cross_oddly(const outline_set *set, outline_chain first, outline_chain last, double y) {
    const trigon_point *points = set->points;
    bool odd = (points[first.first].y > y) ^ (points[last.last].y > y);
    if (first.ring != last.ring)
        odd ^= (points[set->ring_starts[first.ring]].y > y) ^ (points[set->ring_starts[last.ring]].y > y);
    return odd;
}

/* An edge through the point passes left of the shifted point, and so does not count. */
static bool chain_crosses_oddly(const trigon_point *points, outline_chain chain, trigon_point point) {
    bool odd = false;
    for (const trigon_point *ends = points + chain.first; ends < points + chain.last; ends++) {
        bool rises = ends[1].y > point.y;
        if (rises != (ends[0].y > point.y))
            odd ^= orientation(ends[0], ends[1], point) == (rises ? 1 : -1);
    }
    return odd;
}

__attribute__((always_inline)) static inline polygon_side find_side(const outline_set *set, uint32_t polygon,
                                                                    uint32_t ring, trigon_point point,
                                                                    bool is_shifted, size_t *steps) {
    const outline_polygon *tree = &set->polygons[polygon];
    const outline_chain *chains = set->chains + tree->first_chain;
    ++*steps;
    if (!box_holds(set->boxes[tree->first_box], point))
        return SIDE_OUTSIDE;
    open_box pending[OUTLINE_LEVELS * OUTLINE_FAN];
    pending[0] = (open_box){outline_top_level(tree), 0, tree->first_box + 1};
    bool odd = false;
    for (size_t depth = 1; depth > 0; *steps += OUTLINE_FAN) {
        open_box parent = pending[--depth];
        if (parent.level == 0) {
            outline_chain chain = chains[parent.index];
            if (is_shifted)
                odd ^= chain_crosses_oddly(set->points, chain, point);
            else if (chain.ring != ring &&
                     edges_touch(set->points + chain.first, chain.last - chain.first, point, &odd))
                return SIDE_BOUNDARY;
            continue;
        }
        uint32_t level = parent.level - 1, size = outline_level_size(tree, level);
        uint32_t first = parent.index * OUTLINE_FAN, to_right = 0;
        for (uint32_t i = first; i < first + OUTLINE_FAN && i < size; i++) {
            trigon_box box = set->boxes[parent.below + i];
            bool on_line = (box.min.y <= point.y) & (point.y <= box.max.y);
            pending[depth] = (open_box){level, i, parent.below + size};
            depth += on_line & (box.min.x <= point.x) & (point.x <= box.max.x);
            to_right |= (uint32_t)(on_line & (box.min.x > point.x)) << (i - first);
        }
        for (; to_right; to_right &= to_right - 1) {
            uint32_t i = first + (uint32_t)__builtin_ctz(to_right), shift = level * OUTLINE_FAN_BITS;
            uint32_t end = i + 1 < size ? (i + 1) << shift : tree->chain_count;
            odd ^= chains_cross_oddly(set, chains[i << shift], chains[end - 1], point.y);
        }
    }
    return odd ? SIDE_INSIDE : SIDE_OUTSIDE;
}

polygon_side outline_side_without(const outline_set *set, uint32_t polygon, uint32_t ring, trigon_point point,
                                  size_t *steps) {
    return find_side(set, polygon, ring, point, false, steps);
}

bool outline_holds_shifted(const outline_set *set, uint32_t polygon, trigon_point point, size_t *steps) {
    return find_side(set, polygon, TRIGON_NONE, point, true, steps) == SIDE_INSIDE;
}

polygon_side outline_side(const outline_set *set, uint32_t polygon, trigon_point point, size_t *steps) {
    return outline_side_without(set, polygon, TRIGON_NONE, point, steps);
}
