/* The edges of the Minkowski difference a - b of two convex cells, counter-clockwise, made by merging the
 * cells' edges in order of direction. Each is given by the cells' own points, so nothing is rounded. */
#ifndef TRIGON_COLLIDE_MINKOWSKI_WALK_H
#define TRIGON_COLLIDE_MINKOWSKI_WALK_H

#include "core/collide/convex.h"
#include "core/exact/crossing.h"
#include "core/exact/predicates.h"

typedef struct minkowski_walk {
    const convex_cell *a, *b;
    uint32_t i, j; /* the next edge starts at a's point i, less b's point j */
    uint32_t a_left, b_left, left;
} minkowski_walk;

/* An edge from on_a - on_b. The difference of two points has one, of no length. */
typedef struct minkowski_step {
    trigon_point on_a, on_b;
    directed_line along;
    bool is_of_a;
    uint32_t corner; /* of its own cell, which the edge leaves */
} minkowski_step;

static inline uint32_t convex_extreme_corner(const convex_cell *cell, bool last) {
    uint32_t found = 0;
    for (uint32_t i = 1; i < cell->count; i++)
        if (point_before(cell->points[i], cell->points[found]) != last)
            found = i;
    return found;
}

static inline minkowski_walk minkowski_walk_start(const convex_cell *a, const convex_cell *b) {
    uint32_t a_left = a->count > 1 ? a->count : 0, b_left = b->count > 1 ? b->count : 0;
    return (minkowski_walk){
        a,      b,      convex_extreme_corner(a, false),          convex_extreme_corner(b, true),
        a_left, b_left, a_left + b_left > 0 ? a_left + b_left : 1};
}

/* Whether one edge comes before another on the way round from a convex polygon's first point. */
static inline bool edge_turns_sooner(directed_line one, directed_line other) {
    bool outward = point_before(one.from, one.to);
    if (outward != point_before(other.from, other.to))
        return outward;
    return cross_sign(one.from, one.to, other.from, other.to) >= 0;
}

/* For a walk that has edges left. */
__attribute__((always_inline)) static inline minkowski_step minkowski_walk_next(minkowski_walk *walk) {
    uint32_t i = walk->i, j = walk->j, next_i = convex_next(walk->a, i), next_j = convex_next(walk->b, j);
    directed_line of_a = {walk->a->points[i], walk->a->points[next_i]};
    directed_line of_b = {walk->b->points[next_j], walk->b->points[j]};
    walk->left--;
    if (walk->b_left == 0 || (walk->a_left > 0 && edge_turns_sooner(of_a, of_b))) {
        walk->i = next_i;
        walk->a_left--;
        return (minkowski_step){of_a.from, of_b.to, of_a, true, i};
    }
    walk->j = next_j;
    walk->b_left--;
    return (minkowski_step){of_a.from, of_b.to, of_b, false, j};
}

#endif
