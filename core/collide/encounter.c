#include "core/collide/encounter.h"
#include "core/exact/offset.h"

/* Of the largest coordinate that b reaches: about thirty roundings. */
#define MARGIN 0x1p-48

void encounter_free(encounter *self) {
    VECTOR_FREE(&self->others);
    VECTOR_FREE(&self->cells);
    VECTOR_FREE(&self->edges);
}

void encounter_start(encounter *self, const placed_body *b, directed_line move) {
    self->b = b;
    self->move = move;
    self->step = line_vector(move);
    self->margin = MARGIN * (greater(0, box_magnitude(b->box)) + taxicab_length(self->step));
    self->kind = APART;
    self->time = self->distance = 0;
    self->axis = (trigon_point){0, 0};
    self->others.count = 0;
}

static trigon_box box_shifted(trigon_box box, trigon_point step, double share) {
    return (trigon_box){point_along(box.min, step, share), point_along(box.max, step, share)};
}

static double widening(const encounter *self, double distance) {
    return distance * (1 + MARGIN) + self->margin;
}

trigon_box encounter_box(const encounter *self, double from, double to, double distance) {
    trigon_box box = self->b->box;
    return box_widen(box_union(box_shifted(box, self->step, from), box_shifted(box, self->step, to)),
                     widening(self, distance));
}

/* Whether the move's line passes within `slack`, along each axis, of the difference of two boxes. */
static bool is_in_lane(const encounter *self, trigon_box a, trigon_box b, double slack) {
    trigon_point low = point_minus(a.min, b.max), high = point_minus(a.max, b.min), step = self->step;
    trigon_point twice_middle = point_along(low, high, 1), size = point_minus(high, low);
    slack = 2 * slack + MARGIN * taxicab_length(size);
    return fabs(point_cross(step, twice_middle)) <=
           fabs(step.x) * (size.y + slack) + fabs(step.y) * (size.x + slack);
}

/* Sets `cells` to those of b that may come within a distance of a box, up to a time. */
static trigon_status find_cells(encounter *self, trigon_box box, double until, double distance) {
    double slack = widening(self, distance);
    trigon_box back = box_widen(box_union(box, box_shifted(box, self->step, -until)), slack);
    self->cells.count = 0;
    if (!boxes_meet(back, self->b->box) || !is_in_lane(self, box, self->b->box, slack))
        return context_spend(self->context, 1);
    TRY(body_find_cells(self->context, self->b, back, &self->cells));
    if (self->step.x == 0 || self->step.y == 0)
        return TRIGON_OK;
    size_t kept = 0;
    for (size_t i = 0; i < self->cells.count; i++) {
        uint32_t cell = self->cells.items[kept] = self->cells.items[i];
        kept += is_in_lane(self, box, self->b->boxes[cell], slack);
    }
    self->cells.count = kept;
    return TRIGON_OK;
}

trigon_status encounter_cast(encounter *self, const convex_cell *cell, trigon_box box) {
    TRY(find_cells(self, box, self->kind == OVERLAPPING ? self->time : 1, 0));
    for (size_t i = 0; i < self->cells.count && !encounter_is_settled(self); i++) {
        cell_pair pair = {*cell, body_cell(self->b, self->cells.items[i]), 0};
        relation kind = convex_cast(&pair.a, &pair.b, self->move, &pair.time);
        TRY(context_spend(self->context, 4 * (size_t)(pair.a.count + pair.b.count)));
        if (kind == APART)
            continue;
        if (kind > self->kind || (kind == self->kind && pair.time < self->time)) {
            self->kind = kind;
            self->time = pair.time;
            self->deciding = pair;
        }
        if (self->has_contacts)
            TRY(VECTOR_PUSH(self->context, &self->others, pair));
    }
    return TRIGON_OK;
}

/* The square of the distance between two boxes. */
static double box_gap_squared(trigon_box a, trigon_box b) {
    double x = greater(0, greater(a.min.x - b.max.x, b.min.x - a.max.x));
    double y = greater(0, greater(a.min.y - b.max.y, b.min.y - a.max.y));
    return x * x + y * y;
}

static double distance_to_beat(const encounter *self) {
    return self->distance > 0 ? self->distance : self->within;
}

/* Whether two cells stay further apart than `reach` along an axis. That is far quicker than their distance.
 */
static bool stay_beyond(const encounter *self, const convex_cell *a, const convex_cell *b, trigon_point axis,
                        double reach) {
    double front = 0, back = INFINITY, size = 0;
    for (uint32_t i = 1; i < a->count; i++) {
        trigon_point offset = point_minus(a->points[i], a->points[0]);
        front = greater(front, point_dot(axis, offset));
        size = greater(size, taxicab_length(offset));
    }
    for (uint32_t i = 0; i < b->count; i++)
        back = lesser(back, point_dot(axis, point_minus(b->points[i], a->points[0])));
    double gap = back - front + lesser(0, point_dot(axis, self->step));
    reach = (reach + a->radius + b->radius) * (1 + MARGIN) + MARGIN * size;
    return (gap > 0) & (gap * gap > reach * reach * point_dot(axis, axis));
}

trigon_status encounter_measure(encounter *self, const convex_cell *cell, trigon_box box) {
    trigon_box back = box_union(box, box_shifted(box, self->step, -1));
    double reach = widening(self, distance_to_beat(self)), slack = self->margin / 8;
    if (box_gap_squared(back, self->b->box) > reach * reach)
        return context_spend(self->context, 1);
    TRY(find_cells(self, box, 1, distance_to_beat(self)));
    body_put_nearest_first(self->b, box_centre(box), &self->cells);
    for (size_t i = 0; i < self->cells.count; i++) {
        trigon_box around = self->b->boxes[self->cells.items[i]];
        convex_cell of_b = body_cell(self->b, self->cells.items[i]);
        reach = widening(self, distance_to_beat(self));
        TRY(context_spend(self->context, cell->count + of_b.count));
        if (box_gap_squared(back, around) > reach * reach ||
            stay_beyond(self, cell, &of_b, self->axis, reach))
            continue;
        closest_approach closest;
        bool is_near = convex_approach(cell, &of_b, self->move, self->within, &closest);
        if (self->distance == 0 || (is_near && closest.distance < self->distance))
            self->axis = closest.axis;
        if (!is_near)
            continue;
        if (self->distance == 0 || closest.distance < self->distance - slack ||
            (closest.distance <= self->distance + slack && closest.time < self->time)) {
            self->time = closest.time;
            self->deciding = (cell_pair){*cell, of_b, closest.time};
        }
        self->distance = lesser(closest.distance, distance_to_beat(self));
    }
    return TRIGON_OK;
}
