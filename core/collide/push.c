/* The minimum translation of two bodies cannot be put together from those of their cells. It is the shortest
 * move outside the Minkowski differences of all pairs of cells. Few pairs matter, so they are found lazily:
 * take the shortest move outside the known differences, add a difference that holds that move, and repeat
 * until none does. */
#include "core/collide/push.h"

/* Of the Minkowski differences' size: about thirty roundings. */
#define TOLERANCE 0x1p-48

enum {
    /* The deepest of this many Minkowski differences that hold a move is added. */
    RIVALS = 16,
    /* Past this many cells, b is too costly to place again for each pair. */
    MOVABLE_CELLS = 256
};

typedef struct {
    trigon_context *context;
    push_room *room;
    const push_pair *pair;
    const placed_body *a, *b;
    uint64_t step_limit;
    double size;   /* of the longest move that could matter */
    double margin; /* a gap wider than the tolerance and the rounding of b's new position */
} pusher;

void push_room_free(push_room *room) {
    translation_free(&room->search);
    cell_lists_free(&room->lists);
}

static trigon_box box_moved(trigon_box box, trigon_point move, double factor, double margin) {
    return box_widen((trigon_box){point_along(box.min, move, factor), point_along(box.max, move, factor)},
                     margin);
}

static trigon_status build_difference(const pusher *state, const uint32_t cells[2],
                                      minkowski_difference *built) {
    convex_cell of_a = body_cell(state->a, cells[0]), of_b = body_cell(state->b, cells[1]);
    translation_search *search = &state->room->search;
    search->steps += 4 * (uint64_t)(of_a.count + of_b.count);
    TRY(minkowski_build(state->context, &of_a, &of_b, &search->edges, built));
    built->cells[0] = cells[0];
    built->cells[1] = cells[1];
    return TRIGON_OK;
}

/* What stands in the way of a move. */
typedef struct {
    size_t count;
    double depth;
    uint32_t cells[2]; /* of the deepest new difference, if the depth is above 0 */
} blockage;

static bool is_known(translation_search *search, const uint32_t cells[2]) {
    search->steps += search->differences.count;
    for (size_t i = 0; i < search->differences.count; i++)
        if (search->differences.items[i].cells[0] == cells[0] &&
            search->differences.items[i].cells[1] == cells[1])
            return true;
    return false;
}

static trigon_status try_cells(const pusher *state, const uint32_t cells[2], trigon_point move,
                               blockage *found) {
    translation_search *search = &state->room->search;
    if (body_cell(state->a, cells[0]).boundary_only || body_cell(state->b, cells[1]).boundary_only)
        return TRIGON_OK;
    minkowski_difference built;
    TRY(build_difference(state, cells, &built));
    double depth = translation_depth(search, &built, move);
    bool rests = depth <= 0 && translation_rests_on_cut(search, &built, move);
    search->edges.count = built.first;
    found->count += depth > 0 || rests;
    if (rests && !is_known(search, cells))
        depth = search->tolerance;
    if (depth > found->depth)
        *found = (blockage){found->count, depth, {cells[0], cells[1]}};
    return TRIGON_OK;
}

static trigon_status find_blockage(const pusher *state, trigon_point move, blockage *found) {
    translation_search *search = &state->room->search;
    cell_lists *lists = &state->room->lists;
    double reach = search->radius - state->a->radius - state->b->radius + state->margin;
    *found = (blockage){0};
    TRY(body_find_cells(state->context, state->a, box_moved(state->b->box, move, 1, reach), &lists->of_a));
    for (size_t i = 0; i < lists->of_a.count && found->count < RIVALS; i++) {
        trigon_box box = box_moved(state->a->boxes[lists->of_a.items[i]], move, -1, reach);
        TRY(body_find_cells(state->context, state->b, box, &lists->of_b));
        search->steps += 16;
        for (size_t j = 0; j < lists->of_b.count && found->count < RIVALS; j++)
            TRY(try_cells(state, (const uint32_t[]){lists->of_a.items[i], lists->of_b.items[j]}, move,
                          found));
    }
    return TRIGON_OK;
}

/* Looks for the shortest move, up to `longest`, that leaves `gap` between the bodies. If it finds none, *move
 * is the last that it tried. */
static trigon_status search_move(const pusher *state, double gap, double longest, trigon_point *move,
                                 bool *found) {
    translation_search *search = &state->room->search;
    TRY(translation_start(state->context, search, state->a->radius + state->b->radius + gap,
                          TOLERANCE * state->size, longest));
    while ((*found = translation_next(search, state->step_limit, move))) {
        blockage blocked;
        TRY(find_blockage(state, *move, &blocked));
        if (blocked.count == 0)
            break;
        if (blocked.depth == 0)
            continue;
        minkowski_difference built;
        TRY(build_difference(state, blocked.cells, &built));
        TRY(translation_add(state->context, search, built, state->step_limit));
    }
    return TRIGON_OK;
}

/* Snaps a value to a nearby round binary fraction. Shapes drawn on a grid often have such a push, which
 * rounding would miss by an ulp. */
static double tidy(double value, double size) {
    double unit = ldexp(1, ilogb(size) - 20), rounded = round(value / unit) * unit + 0.0;
    return fabs(rounded - value) <= TOLERANCE / 2 * size ? rounded : value;
}

static void set_move(trigon_contact *contact, trigon_point move) {
    contact->depth = point_length(move);
    if (contact->depth > 0)
        contact->normal = point_direction(move);
}

/* Makes the move as a caller would, and tests it exactly. */
static trigon_status check_move(const pusher *state, const trigon_contact *contact, bool *separates) {
    uint32_t b_cells = state->b->shape->cell_count;
    int mover = b_cells <= MOVABLE_CELLS || b_cells <= state->a->shape->cell_count;
    trigon_body moved = *state->pair->given[mover];
    moved.position = point_along(moved.position, contact->normal, mover ? contact->depth : -contact->depth);
    SCOPED_BY(placed_body_free) placed_body placed = {0};
    trigon_status status = body_place(state->context, &moved, &placed);
    *separates =
        status == TRIGON_BAD_COORDINATE || status == TRIGON_BAD_ARGUMENT; /* out of range: untestable */
    if (status != TRIGON_OK)
        return *separates ? TRIGON_OK : status;
    meeting met;
    TRY(bodies_relate(state->context, state->pair->placed[!mover], &placed, &state->room->lists, &met));
    *separates = met.kind != OVERLAPPING;
    return TRIGON_OK;
}

static double reach_along(const placed_body *body, trigon_point base, trigon_point direction) {
    double furthest = -INFINITY;
    for (uint32_t i = 0; i < body->shape->point_count; i++)
        furthest = greater(furthest, point_dot(point_minus(body->points[i], base), direction));
    return furthest + body->radius;
}

/* Moves b wholly past a, along an axis or the way that the search was heading. */
static trigon_status move_clear(const pusher *state, trigon_point heading, trigon_contact *contact) {
    const trigon_point directions[] = {point_direction(heading), {1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    trigon_point base = state->a->points[0];
    double least = INFINITY;
    for (size_t i = 0; i < sizeof directions / sizeof *directions; i++) {
        double depth = reach_along(state->a, base, directions[i]) +
                       reach_along(state->b, base, point_minus((trigon_point){0, 0}, directions[i]));
        if (depth < least)
            contact->normal = directions[i];
        least = lesser(depth, least);
    }
    contact->minimal = false;
    bool separates = false;
    for (int doublings = 0; !separates; doublings++) {
        contact->depth = greater(least, 0) + ldexp(state->margin, doublings);
        TRY(check_move(state, contact, &separates));
    }
    return TRIGON_OK;
}

/* The search has a tolerance, so its move may leave an overlap of a few ulps. A slightly longer move, or else
 * a second search that keeps a gap, removes that. If the second search finds no move of about the same
 * length, b fits a hollow exactly. There may then be no move in doubles that passes the exact test, so the
 * first move is kept. */
static trigon_status push_apart(const pusher *state, trigon_contact *contact) {
    trigon_box a = state->a->box, b = state->b->box;
    double longest =
        lesser(lesser(a.max.x - b.min.x, b.max.x - a.min.x), lesser(a.max.y - b.min.y, b.max.y - a.min.y)) +
        4 * state->margin;
    trigon_point move = {0, 0};
    bool found = false, separates = false;
    TRY(search_move(state, 0, longest, &move, &found));
    if (!found)
        return move_clear(state, move, contact);
    move = (trigon_point){tidy(move.x, state->size), tidy(move.y, state->size)};
    set_move(contact, move);
    TRY(check_move(state, contact, &separates));
    if (separates)
        return TRIGON_OK;
    trigon_contact first = *contact;
    for (int doublings = 0; doublings < 3; doublings++) {
        contact->depth = first.depth + ldexp(state->margin, 2 * doublings - 4);
        TRY(check_move(state, contact, &separates));
        if (separates)
            return TRIGON_OK;
    }
    /* With no gap, lines may slip through joints between cells, so their fit must pass the exact test. */
    bool may_fit = !state->a->shape->has_thin_cells && !state->b->shape->has_thin_cells;
    if (!may_fit)
        TRY(check_move(state, &(trigon_contact){.depth = 1, .normal = move}, &may_fit));
    TRY(search_move(state, state->margin,
                    may_fit ? lesser(longest, first.depth + 0x1p16 * state->margin) : longest, &move,
                    &found));
    *contact = first;
    if (found)
        set_move(contact, move);
    else if (!may_fit || state->room->search.steps > state->step_limit)
        return move_clear(state, move, contact);
    return TRIGON_OK;
}

trigon_status push_find(trigon_context *context, push_room *room, const push_pair *pair, uint64_t step_limit,
                        trigon_contact *contact) {
    pusher state = {context, room, pair, pair->placed[0], pair->placed[1], .step_limit = step_limit};
    trigon_box both = box_union(state.a->box, state.b->box);
    double magnitude = greater(box_magnitude(both),
                               greater(fabs(pair->given[1]->position.x), fabs(pair->given[1]->position.y)));
    state.size = greater(greater(both.max.x - both.min.x, both.max.y - both.min.y), TRIGON_MIN_MAGNITUDE);
    state.size = greater(state.size, state.a->radius + state.b->radius);
    state.margin =
        greater(greater(4 * TOLERANCE * state.size, 0x1p-50 * magnitude), 4 * TRIGON_MIN_MAGNITUDE);
    *contact = (trigon_contact){.minimal = true};

    convex_cell of_a = body_cell(state.a, pair->met.cells[0]), of_b = body_cell(state.b, pair->met.cells[1]);
    minkowski_difference built;
    room->search.edges.count = room->search.steps = 0;
    TRY(minkowski_build(context, &of_a, &of_b, &room->search.edges, &built));
    minkowski_find_contact(room->search.edges.items, built.count, of_a.radius, of_b.radius, &contact->point,
                           &contact->normal);
    if (pair->met.kind == OVERLAPPING)
        return push_apart(&state, contact);
    /* The bodies only touch. The cells' normal may belong to a cut inside a body, so it is replaced by the
     * direction that opens a small gap. */
    trigon_point move = {0, 0};
    bool found = false;
    TRY(search_move(&state, 0x1p20 * state.margin, 0x1p26 * state.margin, &move, &found));
    if (found && point_length(move) > 0)
        contact->normal = point_direction(move);
    return TRIGON_OK;
}
