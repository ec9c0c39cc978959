#include "core/collide/min_translation.h"

static const trigon_point ORIGIN = {0, 0};

/* Part of a grown outline: an edge moved outward, and the circle round the edge's start. */
typedef struct {
    trigon_point from, to, normal, centre;
    trigon_box box; /* of the moved edge, with the tolerance */
} stretch;

static trigon_status propose(trigon_context *context, translation_search *search, trigon_point move) {
    double length = point_length(move);
    if (!(length >= search->shortest - 4 * search->tolerance && length <= search->longest))
        return TRIGON_OK;
    search->steps += 16;
    TRY(heap_push(context, &search->queue, (heap_entry){length, search->candidates.count}));
    return VECTOR_PUSH(context, &search->candidates, move);
}

trigon_status translation_start(trigon_context *context, translation_search *search, double radius,
                                double tolerance, double longest) {
    search->radius = radius;
    search->tolerance = tolerance;
    search->shortest = 0;
    search->longest = longest;
    search->edges.count = search->differences.count = search->candidates.count = search->queue.count = 0;
    return propose(context, search, ORIGIN);
}

void translation_free(translation_search *search) {
    VECTOR_FREE(&search->edges);
    VECTOR_FREE(&search->differences);
    VECTOR_FREE(&search->candidates);
    VECTOR_FREE(&search->queue);
}

bool translation_rests_on_cut(const translation_search *search, const minkowski_difference *beside,
                              trigon_point move) {
    double square = search->tolerance * search->tolerance;
    const minkowski_edge *edges = search->edges.items + beside->first;
    for (const minkowski_edge *edge = edges; edge < edges + beside->count; edge++)
        if (edge->on_cut && segment_distance_squared(edge->from, edge->to, move) <= 4 * square &&
            lesser(point_distance_squared(edge->from, move), point_distance_squared(edge->to, move)) >
                64 * square)
            return true;
    return false;
}

double translation_depth(translation_search *search, const minkowski_difference *inside, trigon_point move) {
    double reach = search->radius - search->tolerance;
    search->steps++;
    if (!box_holds(box_widen(inside->box, search->radius), move))
        return 0;
    search->steps += inside->count;
    return reach - minkowski_distance(search->edges.items + inside->first, inside->count, move, reach);
}

static stretch stretch_of(const translation_search *search, const minkowski_edge *edge) {
    trigon_point from = point_along(edge->from, edge->normal, search->radius);
    trigon_point to = point_along(edge->to, edge->normal, search->radius);
    return (stretch){from, to, edge->normal, edge->from,
                     box_widen(box_of_segment(from, to), search->tolerance)};
}

/* The ends are proposed too: they stand for the crossings of edges that run along each other. */
static trigon_status propose_nearest(trigon_context *context, translation_search *search,
                                     const stretch *own) {
    trigon_point foot = point_along(ORIGIN, own->normal, point_dot(own->from, own->normal));
    if (box_holds(own->box, foot))
        TRY(propose(context, search, foot));
    TRY(propose(context, search, own->from));
    if (search->radius == 0)
        return TRIGON_OK;
    TRY(propose(context, search, own->to));
    return propose(context, search, point_along(own->centre, point_direction(own->centre), -search->radius));
}

static trigon_status cross_edges(trigon_context *context, translation_search *search, const stretch *one,
                                 const stretch *other) {
    double from = point_dot(point_minus(one->from, other->from), other->normal);
    double to = point_dot(point_minus(one->to, other->from), other->normal);
    if (!boxes_meet(one->box, other->box) || (from > 0) == (to > 0))
        return TRIGON_OK;
    trigon_point move = point_between(one->from, one->to, from / (from - to));
    return box_holds(other->box, move) ? propose(context, search, move) : TRIGON_OK;
}

/* Proposes the ends of the chord of a circle that has this middle, at this distance from the centre. */
static trigon_status cross_circle(trigon_context *context, translation_search *search, trigon_point middle,
                                  trigon_point normal, double distance, const trigon_box *within) {
    if (distance > search->radius + search->tolerance)
        return TRIGON_OK;
    double half = sqrt(greater(0, (search->radius - distance) * (search->radius + distance)));
    for (int end = -1; end <= 1; end += 2) {
        trigon_point move = point_along(middle, point_left(normal), end * half);
        if (!within || box_holds(*within, move))
            TRY(propose(context, search, move));
    }
    return TRIGON_OK;
}

static trigon_status cross_stretches(trigon_context *context, translation_search *search,
                                     const stretch pair[2]) {
    TRY(cross_edges(context, search, &pair[0], &pair[1]));
    if (search->radius == 0)
        return TRIGON_OK;
    for (int i = 0; i < 2; i++) {
        const stretch *edge = &pair[i];
        trigon_point centre = pair[1 - i].centre;
        double height = point_dot(point_minus(centre, edge->from), edge->normal);
        TRY(cross_circle(context, search, point_along(centre, edge->normal, -height), edge->normal,
                         fabs(height), &edge->box));
    }
    trigon_point apart = point_minus(pair[1].centre, pair[0].centre);
    if (point_dot(apart, apart) >
        5 * (search->radius + search->tolerance) * (search->radius + search->tolerance))
        return TRIGON_OK;
    return cross_circle(context, search, point_along(pair[0].centre, apart, 0.5), point_direction(apart),
                        point_length(apart) / 2, NULL);
}

/* Whether any point of an edge's stretch has a length between search->shortest and search->longest. */
static bool may_matter(const translation_search *search, const minkowski_edge *edge) {
    double slack = search->radius + 4 * search->tolerance;
    double furthest = sqrt(greater(point_dot(edge->from, edge->from), point_dot(edge->to, edge->to)));
    return furthest + slack >= search->shortest &&
           sqrt(segment_distance_squared(edge->from, edge->to, ORIGIN)) - slack <= search->longest;
}

trigon_status translation_add(trigon_context *context, translation_search *search, minkowski_difference added,
                              uint64_t step_limit) {
    const minkowski_edge *edges = search->edges.items;
    for (size_t i = added.first; i < added.first + added.count && search->steps <= step_limit; i++) {
        if (!may_matter(search, &edges[i]))
            continue;
        uint64_t steps_before = search->steps;
        stretch pair[2] = {stretch_of(search, &edges[i])};
        trigon_box reach =
            box_widen(box_of_segment(edges[i].from, edges[i].to), 2 * (search->radius + search->tolerance));
        TRY(propose_nearest(context, search, &pair[0]));
        search->steps += search->differences.count;
        for (size_t k = 0; k < search->differences.count; k++) {
            const minkowski_difference *known = &search->differences.items[k];
            if (!boxes_meet(known->box, reach))
                continue;
            search->steps += known->count;
            for (size_t j = known->first; j < known->first + known->count; j++) {
                if (!boxes_meet(box_of_segment(edges[j].from, edges[j].to), reach))
                    continue;
                pair[1] = stretch_of(search, &edges[j]);
                TRY(cross_stretches(context, search, pair));
            }
        }
        TRY(context_spend(context, search->steps - steps_before));
    }
    return VECTOR_PUSH(context, &search->differences, added);
}

bool translation_next(translation_search *search, uint64_t step_limit, trigon_point *move) {
    while (search->queue.count > 0 && search->steps <= step_limit) {
        heap_entry next = heap_pop(&search->queue);
        size_t left = search->differences.count;
        while (left > 0 && translation_depth(search, &search->differences.items[left - 1],
                                             search->candidates.items[next.item]) <= 0)
            left--;
        if (left == 0) {
            *move = search->candidates.items[next.item];
            search->shortest = next.key;
            return true;
        }
    }
    return false;
}
