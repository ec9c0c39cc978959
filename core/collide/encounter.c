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

static double reach_to_beat(const encounter *self) {
    return widening(self, distance_to_beat(self));
}

static trigon_status measure_pair(encounter *self, const convex_cell *cell, uint32_t index) {
    convex_cell of_b = body_cell(self->b, index);
    closest_approach closest;
    double slack = self->margin / 8;
    if (convex_approach(cell, &of_b, self->move, self->within, &closest)) {
        if (self->distance == 0 || closest.distance < self->distance - slack ||
            (closest.distance <= self->distance + slack && closest.time < self->time)) {
            self->time = closest.time;
            self->deciding = (cell_pair){*cell, of_b, closest.time};
        }
        self->distance = lesser(closest.distance, distance_to_beat(self));
    }
    return context_spend(self->context, 4 * (size_t)(cell->count + of_b.count));
}

/* Whether a cell of b may come nearer to a box than the best so far. */
static bool may_be_nearer(const encounter *self, trigon_box box, uint32_t cell) {
    trigon_box back = box_union(box, box_shifted(box, self->step, -1));
    return box_gap_squared(back, self->b->boxes[cell]) <= reach_to_beat(self) * reach_to_beat(self);
}

trigon_status encounter_measure(encounter *self, const convex_cell *cell, trigon_box box) {
    TRY(find_cells(self, box, 1, distance_to_beat(self)));
    body_put_nearest_first(self->b, box_centre(box), &self->cells);
    for (size_t i = 0; i < self->cells.count; i++)
        if (may_be_nearer(self, box, self->cells.items[i]))
            TRY(measure_pair(self, cell, self->cells.items[i]));
    return TRIGON_OK;
}

/* How far each cell reaches from a point along an axis. Returns the cell that reaches furthest. */
static uint32_t project_cells(const placed_body *body, trigon_point base, trigon_point axis, double *fronts) {
    uint32_t foremost = 0;
    double furthest = -INFINITY;
    for (uint32_t index = 0; index < body->shape->cell_count; index++) {
        shape_cell cell = body->shape->cells[index];
        const trigon_point *points = body->points + cell.first;
        double front = -INFINITY;
        for (uint32_t i = 0; i < cell.count; i++)
            front = greater(front, point_dot(axis, point_minus(points[i], base)));
        fronts[index] = front + body->radius;
        foremost = front > furthest ? index : foremost;
        furthest = greater(front, furthest);
    }
    return foremost;
}

/* The gap between two cells along the line of the bodies' centres is a lower bound of their distance. */
trigon_status encounter_measure_small(encounter *self, const placed_body *a) {
    const placed_body *b = self->b;
    trigon_point base = box_centre(b->box), axis = point_direction(point_minus(base, box_centre(a->box)));
    double fronts[FEW_CELLS], backs[FEW_CELLS];
    fronts[0] = backs[0] = 0;
    uint32_t first = project_cells(a, base, axis, fronts);
    uint32_t second = project_cells(b, base, (trigon_point){-axis.x, -axis.y}, backs);
    TRY(context_spend(self->context, a->shape->point_count + b->shape->point_count));
    double allowance = MARGIN * box_magnitude(a->box) - lesser(0, point_dot(axis, self->step));
    if (-backs[second] - fronts[first] > reach_to_beat(self) + allowance)
        return TRIGON_OK;
    convex_cell cell = body_cell(a, first);
    TRY(measure_pair(self, &cell, second));
    for (uint32_t i = 0; i < a->shape->cell_count; i++) {
        double least = -fronts[i] - reach_to_beat(self) - allowance;
        uint32_t rivals = 0;
        for (uint32_t j = 0; backs[second] >= least && j < b->shape->cell_count; j++)
            rivals |= (uint32_t)(backs[j] >= least) << j;
        cell = body_cell(a, i);
        for (rivals &= ~((uint32_t)(i == first) << second); rivals; rivals &= rivals - 1)
            if (may_be_nearer(self, a->boxes[i], (uint32_t)__builtin_ctz(rivals)))
                TRY(measure_pair(self, &cell, (uint32_t)__builtin_ctz(rivals)));
    }
    return TRIGON_OK;
}
