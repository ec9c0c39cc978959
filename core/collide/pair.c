#include "core/collide/pair.h"

static const trigon_point still = {0, 0};

trigon_status pair_check_options(trigon_context *context, const trigon_sweep_options *options) {
    if (options->within >= 0 && options->within <= TRIGON_MAX_MAGNITUDE)
        return TRIGON_OK;
    return CONTEXT_FAIL(context, TRIGON_BAD_ARGUMENT, "`within` must be from 0 to 2^120");
}

pair_room pair_room_make(trigon_context *context, const trigon_sweep_options *options) {
    return (pair_room){.passing = {.context = context,
                                   .within = coordinate_flush(options->within),
                                   .has_contacts = options->contacts},
                       .push_steps = options->push_steps ? options->push_steps : TRIGON_PUSH_STEPS};
}

void pair_room_free(pair_room *room) {
    encounter_free(&room->passing);
    push_room_free(&room->push);
}

trigon_status pair_read_translation(trigon_context *context, const trigon_sweep_options *options, size_t body,
                                    trigon_point *translation) {
    *translation = options->translations ? point_flush(options->translations[body]) : still;
    if (point_in_range(*translation))
        return TRIGON_OK;
    context_record(context, TRIGON_BAD_ARGUMENT, "the translation is not a number in range");
    context->error.region = (uint32_t)body;
    return TRIGON_BAD_ARGUMENT;
}

directed_line pair_move_of(const moving_body *body) {
    const placed_body *placed = body->placed;
    if (point_equal(placed->box.min, placed->box.max) && placed->shape->point_count == 1 &&
        placed->radius == 0)
        return (directed_line){placed->points[0], ray_end(placed->points[0], body->translation)};
    return (directed_line){still, body->translation};
}

static directed_line relative_move(const moving_body *a, const moving_body *b) {
    if (point_equal(a->translation, still))
        return pair_move_of(b);
    if (!point_equal(b->translation, still))
        return (directed_line){a->translation, b->translation};
    directed_line move = pair_move_of(a);
    return (directed_line){move.to, move.from};
}

/* For bodies that meet at the start. */
static trigon_status add_push(pair_room *room, const moving_body *a, const moving_body *b, meeting met,
                              pair_hit *hit) {
    push_pair pair = {{&a->given, &b->given}, {a->placed, b->placed}, met};
    TRY(push_find(room->passing.context, &room->push, &pair, room->push_steps, &hit->contact));
    hit->closest = (trigon_segment){hit->contact.point, hit->contact.point};
    return TRIGON_OK;
}

/* Casts or measures those cells of a that b comes near. */
static trigon_status pass_cells(pair_room *room, const placed_body *a, bool measures) {
    encounter *passing = &room->passing;
    index_vector *cells = &room->push.lists.of_a;
    if (a->shape->cell_count == 0 || passing->b->shape->cell_count == 0)
        return TRIGON_OK;
    if (measures && !a->tree && !passing->b->tree)
        return encounter_measure_small(passing, a);
    TRY(body_find_cells(passing->context, a, encounter_box(passing, 0, 1, measures ? passing->within : 0),
                        cells));
    body_put_nearest_first(a, box_centre(passing->b->box), cells);
    for (size_t i = 0; i < cells->count && !encounter_is_settled(passing); i++) {
        convex_cell cell = body_cell(a, cells->items[i]);
        trigon_box box = a->boxes[cells->items[i]];
        TRY(measures ? encounter_measure(passing, &cell, box) : encounter_cast(passing, &cell, box));
    }
    return TRIGON_OK;
}

trigon_status pair_sweep(pair_room *room, const moving_body *a, const moving_body *b, pair_hit *hit) {
    encounter *passing = &room->passing;
    directed_line move = relative_move(a, b);
    bool moves = !point_equal(move.from, move.to);
    meeting met = {.kind = APART};
    if (boxes_meet(a->placed->box, b->placed->box))
        TRY(bodies_relate(passing->context, a->placed, b->placed, &room->push.lists, &met));
    hit->kind = met.kind;
    hit->time = hit->distance = 0;
    if (met.kind == OVERLAPPING || (met.kind == TOUCHING && !moves))
        return passing->has_contacts ? add_push(room, a, b, met, hit) : TRIGON_OK;
    if (!moves && passing->within == 0)
        return TRIGON_OK;
    encounter_start(passing, b->placed, move);
    if (moves)
        TRY(pass_cells(room, a->placed, false));
    if (passing->kind == APART && passing->within > 0)
        TRY(pass_cells(room, a->placed, true));
    return encounter_finish(passing, a->translation, hit);
}
