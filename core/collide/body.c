#include "core/collide/body.h"
#include "core/exact/predicates.h"
#include "core/space/box_mask.h"
#include "core/space/plane.h"

#include <string.h>

/* A disc is a point with a radius. */
static const shape_cell disc_cell = {.count = 1};
static const bool disc_is_open = true;
static const trigon_shape disc = {
    .cell_count = 1, .has_thin_cells = true, .point_count = 1, .cells = &disc_cell, .open = &disc_is_open};

static trigon_status check_body(trigon_context *context, const trigon_body *body) {
    if (!isfinite(body->angle) || !point_in_range(body->position))
        return CONTEXT_FAIL(context, TRIGON_BAD_ARGUMENT, "the angle or position is not a number in range");
    if (!(body->radius >= 0 && body->radius <= TRIGON_MAX_MAGNITUDE))
        return CONTEXT_FAIL(context, TRIGON_BAD_ARGUMENT, "the radius must be from 0 to 2^120");
    return TRIGON_OK;
}

/* The double sine and cosine of some C libraries depend on the processor; the long double ones do not. */
static trigon_status move_points(trigon_context *context, const trigon_body *body, const trigon_point *from,
                                 size_t count, trigon_point *to) {
    double cosine = body->angle == 0 ? 1 : (double)cosl(body->angle);
    double sine = body->angle == 0 ? 0 : (double)sinl(body->angle);
    for (size_t i = 0; i < count; i++) {
        to[i] = point_flush((trigon_point){from[i].x * cosine - from[i].y * sine + body->position.x,
                                           from[i].x * sine + from[i].y * cosine + body->position.y});
        if (!point_in_range(to[i]))
            return CONTEXT_FAIL(context, TRIGON_BAD_COORDINATE, "a vertex comes to lie beyond 2^120");
    }
    return context_spend(context, count);
}

static bool cells_are_convex(const placed_body *placed) {
    for (uint32_t index = 0; index < placed->shape->cell_count; index++) {
        convex_cell cell = body_cell(placed, index);
        if (cell.count == 2 && point_equal(cell.points[0], cell.points[1]))
            return false;
        /* Turning left all the way is not enough: the loop must also go round only once. */
        uint32_t reversals = 0;
        for (uint32_t i = 0, before = cell.count - 1; cell.count > 2 && i < cell.count; before = i++) {
            trigon_point a = cell.points[before], b = cell.points[i], c = cell.points[convex_next(&cell, i)];
            reversals += point_before(a, b) != point_before(b, c);
            if (orientation(a, b, c) <= 0 || reversals > 2)
                return false;
        }
    }
    return true;
}

static trigon_status make_boxes(trigon_context *context, placed_body *placed) {
    uint32_t count = placed->shape->cell_count;
    for (uint32_t index = 0; index < count; index++) {
        convex_cell cell = body_cell(placed, index);
        /* Rounding is monotone, so if two exact boxes meet, the rounded ones do too. */
        placed->boxes[index] = box_widen(box_of_points(cell.points, cell.count), placed->radius);
        placed->box = box_union(placed->box, placed->boxes[index]);
    }
    if (count <= FEW_CELLS)
        return TRIGON_OK;
    TRY(ALLOCATE(context, &placed->tree, 1));
    return box_tree_build(context, placed->boxes, count, placed->tree);
}

trigon_status body_place(trigon_context *context, const trigon_body *body, placed_body *placed) {
    const trigon_shape *shape = body->shape ? body->shape : &disc;
    *placed = (placed_body){.box = BOX_EMPTY, .points = shape->points, .shape = shape};
    TRY(check_body(context, body));
    placed->radius = coordinate_flush(body->radius);
    bool moves = !body->shape || body->angle != 0 || body->position.x != 0 || body->position.y != 0;
    TRY(ALLOCATE(context, &placed->boxes, shape->cell_count + (moves ? shape->point_count / 2 + 1 : 0)));
    if (!moves)
        return make_boxes(context, placed);
    trigon_point *points = (trigon_point *)(placed->boxes + shape->cell_count);
    placed->points = points;
    TRY(move_points(context, body, body->shape ? shape->points : &body->centre, shape->point_count, points));
    if (!cells_are_convex(placed)) {
        TRY(shape_remake(context, shape, points, &placed->remade));
        placed->shape = placed->remade;
        placed->points = placed->remade->points;
        trigon_memory_free(TAKE(placed->boxes));
        TRY(ALLOCATE(context, &placed->boxes, placed->shape->cell_count));
    }
    return make_boxes(context, placed);
}

trigon_status body_place_numbered(trigon_context *context, const trigon_body *bodies, size_t index,
                                  placed_body *placed) {
    trigon_body body = body_unrounded(bodies[index]);
    return body_blame(context, index, body_place(context, &body, placed));
}

trigon_status body_place_point(trigon_context *context, const trigon_body *body, trigon_point *point) {
    const trigon_shape *shape = body->shape ? body->shape : &disc;
    *point = (trigon_point){NAN, NAN};
    if (body->radius != 0 || shape->point_count != 1 || shape->cells->boundary_only)
        return TRIGON_OK;
    TRY(check_body(context, body));
    return move_points(context, body, body->shape ? shape->points : &body->centre, 1, point);
}

trigon_status body_blame(trigon_context *context, size_t index, trigon_status status) {
    if (status == TRIGON_BAD_ARGUMENT || status == TRIGON_BAD_COORDINATE || status == TRIGON_TOO_LARGE)
        context->error.region = (uint32_t)index;
    return status;
}

void placed_body_free(placed_body *placed) {
    if (placed->tree)
        box_tree_free(placed->tree);
    trigon_memory_free(placed->tree);
    trigon_memory_free(placed->boxes);
    trigon_shape_release(placed->remade);
    *placed = (placed_body){0};
}

trigon_status body_find_cells(trigon_context *context, const placed_body *body, trigon_box box,
                              index_vector *found) {
    if (body->tree)
        return box_tree_find(context, body->tree, box, found);
    TRY(VECTOR_RESERVE(context, found, FEW_CELLS));
    size_t count = 0;
    for (uint32_t cell = 0; cell < body->shape->cell_count; cell++) {
        found->items[count] = cell;
        count += boxes_meet(body->boxes[cell], box);
    }
    found->count = count;
    return context_spend(context, body->shape->cell_count);
}

void body_put_nearest_first(const placed_body *body, trigon_point point, index_vector *cells) {
    if (cells->count < 2)
        return;
    size_t nearest = 0;
    double least = INFINITY;
    for (size_t i = 0; i < cells->count; i++) {
        double square = point_distance_squared(box_centre(body->boxes[cells->items[i]]), point);
        nearest = square < least ? i : nearest;
        least = lesser(square, least);
    }
    uint32_t first = cells->items[0];
    cells->items[0] = cells->items[nearest];
    cells->items[nearest] = first;
}

void cell_lists_free(cell_lists *lists) {
    VECTOR_FREE(&lists->of_a);
    VECTOR_FREE(&lists->of_b);
}

/* Returns the steps taken. */
static inline size_t relate_cells(const placed_body *a, const placed_body *b, uint32_t in_a, uint32_t in_b,
                                  meeting *result) {
    convex_cell of_a = body_cell(a, in_a), of_b = body_cell(b, in_b);
    relation kind = convex_relate(&of_a, &of_b);
    if (kind > result->kind)
        *result = (meeting){kind, {in_a, in_b}};
    return of_a.count + of_b.count;
}

/* With few cells, sets of them are masks. */
static trigon_status relate_few(trigon_context *context, const placed_body *a, const placed_body *b,
                                meeting *result) {
    _Static_assert(FEW_CELLS <= 32, "a mask holds a body's cells");
    uint32_t count = b->shape->cell_count;
    size_t steps = a->shape->cell_count;
    for (uint32_t of_a = boxes_meeting(a->boxes, a->shape->cell_count, b->box); of_a;
         of_a &= of_a - 1, steps += count) {
        uint32_t cell = (uint32_t)__builtin_ctz(of_a);
        for (uint32_t of_b = boxes_meeting(b->boxes, count, a->boxes[cell]); of_b; of_b &= of_b - 1) {
            steps += relate_cells(a, b, cell, (uint32_t)__builtin_ctz(of_b), result);
            if (result->kind == OVERLAPPING)
                return context_spend(context, steps);
        }
    }
    return context_spend(context, steps);
}

trigon_status bodies_relate(trigon_context *context, const placed_body *a, const placed_body *b,
                            cell_lists *lists, meeting *result) {
    result->kind = APART;
    if (!a->tree && !b->tree)
        return relate_few(context, a, b, result);
    TRY(body_find_cells(context, a, b->box, &lists->of_a));
    for (size_t i = 0; i < lists->of_a.count && result->kind != OVERLAPPING; i++) {
        TRY(body_find_cells(context, b, a->boxes[lists->of_a.items[i]], &lists->of_b));
        for (size_t j = 0; j < lists->of_b.count && result->kind != OVERLAPPING; j++)
            TRY(context_spend(context,
                              relate_cells(a, b, lists->of_a.items[i], lists->of_b.items[j], result)));
    }
    return TRIGON_OK;
}
