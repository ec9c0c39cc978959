/* Where an encounter's bodies meet or come closest, and the normal there. */
#include "core/collide/encounter.h"
#include "core/exact/offset.h"

enum {
    /* Up to this many pairs of cells that meet at one moment have a say in the normal. */
    MOST_TIES = 16
};

/* The differences of the cells that meet at the time of impact, and the move made by then. */
typedef struct {
    minkowski_difference differences[MOST_TIES];
    size_t count;
    const minkowski_edge *edges;
    trigon_point move;
    double radius, tolerance;
} impact;

static trigon_status add_difference(encounter *self, const cell_pair *pair, impact *found) {
    minkowski_difference *built = &found->differences[found->count++];
    TRY(minkowski_build(self->context, &pair->a, &pair->b, &self->edges, built));
    found->edges = self->edges.items;
    found->tolerance = greater(found->tolerance, self->margin + 0x1p-48 * box_magnitude(built->box));
    return TRIGON_OK;
}

/* How many of the differences reach beyond the line through the move that has this normal. */
static size_t count_crossed(const impact *found, trigon_point normal) {
    size_t crossed = 0;
    for (const minkowski_difference *each = found->differences; each < found->differences + found->count;
         each++) {
        double furthest = -INFINITY;
        for (size_t i = each->first; i < each->first + each->count; i++)
            furthest = greater(furthest, point_dot(point_minus(found->edges[i].from, found->move), normal));
        crossed += furthest > 4 * found->tolerance;
    }
    return crossed;
}

/* Where corners meet, several edges offer a normal, and some are cuts. The best one separates most pairs of
 * cells. Among those it faces the move most squarely if it stops the body, and least if it does not. */
static trigon_status choose_normal(const encounter *self, const impact *found, trigon_point *normal) {
    trigon_point heading = point_direction(self->step);
    bool stops = self->kind == OVERLAPPING;
    double best = INFINITY;
    *normal = point_direction(point_minus((trigon_point){0, 0}, self->step));
    for (size_t i = 0, tried = 0; i < self->edges.count && tried < (size_t)4 * MOST_TIES; i++) {
        const minkowski_edge *edge = &found->edges[i];
        double facing = point_dot(edge->normal, heading);
        if (point_equal(edge->from, edge->to) || (stops && facing >= 0x1p-50) ||
            segment_distance_squared(edge->from, edge->to, found->move) > found->tolerance * found->tolerance)
            continue;
        double cost = 4 * (double)count_crossed(found, edge->normal) +
                      (stops ? facing : fabs(facing) + 0x1p-20 * facing);
        cost += stops && facing >= 0 ? 8 * MOST_TIES : 0;
        if (cost < best)
            *normal = edge->normal;
        best = lesser(cost, best);
        tried++;
        TRY(context_spend(self->context, self->edges.count));
    }
    return TRIGON_OK;
}

/* The nearest points of the deciding cells, before their radii: that of a, and the direction to that of b. */
static trigon_point find_nearest(const impact *found, trigon_point *on_a, trigon_point *normal) {
    size_t count = found->differences[0].count;
    double gap = 0;
    const minkowski_edge *edge = minkowski_nearest_edge(found->edges, count, found->move, &gap);
    double share = segment_nearest_share(edge->from, edge->to, found->move);
    trigon_point next = found->edges[(size_t)(edge - found->edges + 1) % count].on_a;
    trigon_point across =
        point_minus(found->move, share == 1 ? edge->to : point_between(edge->from, edge->to, share));
    *on_a = share == 1 ? next : point_between(edge->on_a, next, share);
    if ((share == 0 || share == 1) && gap > 0)
        *normal = point_direction(across);
    else if (point_dot(across, edge->normal) < (count > 2 ? -found->tolerance : 0))
        *normal = point_minus((trigon_point){0, 0}, edge->normal);
    else
        *normal = edge->normal;
    return across;
}

trigon_status encounter_finish(encounter *self, trigon_point a_translation, pair_hit *hit) {
    hit->kind = self->kind;
    hit->time = self->time;
    hit->distance = self->distance;
    if (!self->has_contacts || !hit_is_listed(hit))
        return TRIGON_OK;
    const cell_pair *pair = &self->deciding;
    impact found = {.move = point_along((trigon_point){0, 0}, self->step, self->time),
                    .radius = pair->a.radius + pair->b.radius};
    self->edges.count = 0;
    TRY(add_difference(self, pair, &found));
    trigon_point on_a, normal, across = find_nearest(&found, &on_a, &normal);
    if (self->kind != APART && found.radius <= found.tolerance) {
        for (size_t i = 0; i < self->others.count && found.count < MOST_TIES; i++)
            if (fabs(self->others.items[i].time - self->time) * taxicab_length(self->step) <= found.tolerance)
                TRY(add_difference(self, &self->others.items[i], &found));
        found.tolerance = greater(found.tolerance, 2 * point_length(across));
        TRY(choose_normal(self, &found, &normal));
    }
    on_a = point_along(on_a, a_translation, self->time);
    trigon_point point = point_along(on_a, normal, pair->a.radius);
    hit->contact = (trigon_contact){0, normal, point, true};
    hit->closest = (trigon_segment){point, point};
    if (self->kind == APART)
        hit->closest.to = point_along(point_along(on_a, across, 1), normal, -pair->b.radius);
    return TRIGON_OK;
}
