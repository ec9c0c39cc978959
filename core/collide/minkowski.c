#include "core/collide/minkowski.h"
#include "core/collide/minkowski_walk.h"

/* Joins two parallel edges if either is on a cut: a line that slides along a cut stays on it for the length
 * of both. */
static bool join_along_cut(minkowski_edge *edge, const minkowski_edge *next) {
    if (!(edge->on_cut || next->on_cut) || point_distance_squared(edge->normal, next->normal) > 0x1p-96)
        return false;
    edge->to = next->to;
    edge->on_cut = true;
    return true;
}

trigon_status minkowski_build(trigon_context *context, const convex_cell *a, const convex_cell *b,
                              minkowski_edge_vector *edges, minkowski_difference *built) {
    minkowski_walk walk = minkowski_walk_start(a, b);
    *built = (minkowski_difference){.first = edges->count, .box = BOX_EMPTY};
    TRY(VECTOR_RESERVE(context, edges, edges->count + walk.left));
    while (walk.left > 0) {
        minkowski_edge *edge = &edges->items[built->first + built->count];
        minkowski_step step = minkowski_walk_next(&walk);
        const convex_cell *own = step.is_of_a ? a : b, *other = step.is_of_a ? b : a;
        edge->on_cut = own->count > 2 && other->count < 3 && own->open[step.corner];
        edge->on_a = step.on_a;
        edge->from = point_minus(step.on_a, step.on_b);
        edge->to = point_minus(a->points[walk.i], b->points[walk.j]);
        edge->normal = point_direction(point_left(point_minus(step.along.from, step.along.to)));
        built->box = box_add(built->box, edge->from);
        if (built->count == 0 || !join_along_cut(edge - 1, edge))
            built->count++;
    }
    edges->count += built->count;
    return context_spend(context, built->count);
}

const minkowski_edge *minkowski_nearest_edge(const minkowski_edge *edges, size_t count, trigon_point move,
                                             double *distance) {
    const minkowski_edge *nearest = edges;
    double least = INFINITY;
    for (const minkowski_edge *edge = edges; edge < edges + count; edge++) {
        double square = segment_distance_squared(edge->from, edge->to, move);
        nearest = square < least ? edge : nearest;
        least = lesser(square, least);
    }
    *distance = sqrt(least);
    return nearest;
}

/* The edges' lines give a poor bound for a point in line with a sliver. So a point that is not clearly inside
 * is measured to the nearest edge, as if outside. */
double minkowski_distance(const minkowski_edge *edges, size_t count, trigon_point move, double enough) {
    double furthest = count > 2 ? -INFINITY : 0, size = 0;
    for (const minkowski_edge *edge = edges; edge < edges + count; edge++) {
        trigon_point offset = point_minus(move, edge->from);
        furthest = greater(furthest, point_dot(offset, edge->normal));
        size = greater(size, fabs(offset.x) + fabs(offset.y));
        if (furthest >= enough)
            return furthest;
    }
    if (furthest < -4 * ROUNDING * size)
        return furthest;
    minkowski_nearest_edge(edges, count, move, &furthest);
    return furthest;
}

/* A point that both cells hold. It finds the origin's barycentric weights in a fan of triangles round the
 * middle of the difference, and applies them to the matching points of a. */
static trigon_point inner_contact(const minkowski_edge *edges, size_t count) {
    trigon_point middle = {0, 0}, middle_on_a = {0, 0}, best = edges->on_a;
    for (size_t i = 0; i < count; i++) {
        middle = point_along(middle, edges[i].from, 1 / (double)count);
        middle_on_a = point_along(middle_on_a, point_minus(edges[i].on_a, edges->on_a), 1 / (double)count);
    }
    middle_on_a = point_along(edges->on_a, middle_on_a, 1);
    double surest = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        trigon_point from = point_minus(edges[i].from, middle), to = point_minus(edges[i].to, middle);
        double area = point_cross(from, to);
        double from_weight = point_cross(to, middle) / area, to_weight = point_cross(middle, from) / area;
        if (!(area > 0 && lesser(from_weight, to_weight) > surest))
            continue;
        surest = lesser(from_weight, to_weight);
        best = point_along(middle_on_a, point_minus(edges[i].on_a, middle_on_a), from_weight);
        best = point_along(best, point_minus(edges[(i + 1) % count].on_a, middle_on_a), to_weight);
    }
    return best;
}

void minkowski_find_contact(const minkowski_edge *edges, size_t count, double a_radius, double b_radius,
                            trigon_point *point, trigon_point *normal) {
    const trigon_point origin = {0, 0};
    double gap = 0;
    const minkowski_edge *edge = minkowski_nearest_edge(edges, count, origin, &gap);
    *normal = edge->normal;
    if (minkowski_distance(edges, count, origin, INFINITY) < 0) {
        *point = inner_contact(edges, count);
        return;
    }
    double share = segment_nearest_share(edge->from, edge->to, origin);
    *point = point_between(edge->on_a, edges[(size_t)(edge - edges + 1) % count].on_a, share);
    if (gap == 0 || a_radius + b_radius == 0)
        return;
    if (share == 0 || share == 1)
        *normal = point_direction(point_minus(origin, share == 0 ? edge->from : edge->to));
    else if (point_dot(edge->from, edge->normal) > 0)
        *normal = point_minus(origin, edge->normal);
    /* The middle of the stretch that both cover, along the line between their nearest points. */
    *point = point_along(*point, *normal,
                         (greater(-a_radius, gap - b_radius) + lesser(a_radius, gap + b_radius)) / 2);
}
