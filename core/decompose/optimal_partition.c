/* Chords need no test for crossing the boundary. A whole solution is a set of counter-clockwise triangles
 * whose inner edges cancel and leave the polygon's boundary. Such triangles cover each point as often as the
 * polygon winds round it, so none of them reaches outside. */
#include "core/decompose/optimal_partition.h"
#include "core/exact/predicates.h"

#include <string.h>

typedef struct {
    trigon_context *context;
    optimal_solver *solver;
    const trigon_point *points;
    uint32_t count, words, max_corners;
    int least_turn;
    const width_scale *widths; /* or NULL */
    /* A division is kept while it costs less than the chord's best plus this. Merging it across the chord
     * saves a piece, and may also save a sliver on the other side its penalty. */
    uint32_t slack;
    bool every_chord; /* or else only those with an end that is not convex, which suffice for the fewest
                         pieces */
} search;

void optimal_solver_free(optimal_solver *solver) {
    VECTOR_FREE(&solver->polygon);
    VECTOR_FREE(&solver->cuts);
    VECTOR_FREE(&solver->reflex);
    VECTOR_FREE(&solver->blunt);
    VECTOR_FREE(&solver->reach);
    VECTOR_FREE(&solver->ranges);
    VECTOR_FREE(&solver->divisions);
    VECTOR_FREE(&solver->pending);
}

static division_range *range_of(const search *state, uint32_t from, uint32_t to) {
    return &state->solver->ranges.items[from * state->count + to];
}

static void record_chord(const search *state, uint32_t from, uint32_t to, size_t start) {
    optimal_solver *solver = state->solver;
    *range_of(state, from, to) = (division_range){(uint32_t)start, (uint32_t)solver->divisions.count};
    solver->reach.items[from * state->words + to / 64] |= (uint64_t)1 << to % 64;
    solver->reach.items[to * state->words + from / 64] |= (uint64_t)1 << from % 64;
}

static bool leaves_inward(const search *state, uint32_t vertex, uint32_t toward) {
    return polygon_leaves_inward(state->points, state->count, vertex, state->solver->reflex.items[vertex],
                                 toward);
}

/* Whether one division dominates another, as in Keil's narrowest pairs. A piece with a smaller angle at an
 * end of the chord stays convex in every merge that a wider one does. At an end that is not reflex the angle
 * does not matter. */
static bool serves_as_well(const division *one, const division *other, const bool reflex[2]) {
    return (one->others <= other->others) & (one->corners <= other->corners) &
           (one->penalty <= other->penalty) & (!reflex[0] | (one->first >= other->first)) &
           (!reflex[1] | (one->last <= other->last));
}

/* Adds a division to those from `start` on, unless one of them serves as well, and drops those that
 * it beats. */
static trigon_status offer(const search *state, size_t start, division offered, const bool reflex[2]) {
    optimal_solver *solver = state->solver;
    division *items = solver->divisions.items;
    for (size_t i = start + 1; i < solver->divisions.count; i++)
        if (serves_as_well(&items[i], &offered, reflex))
            return TRIGON_OK;
    size_t kept = start + 1;
    for (size_t i = kept; i < solver->divisions.count; i++)
        if (items[i].others < items[start].others + state->slack &&
            !serves_as_well(&offered, &items[i], reflex))
            items[kept++] = items[i];
    solver->divisions.count = kept;
    return VECTOR_PUSH(state->context, &solver->divisions, offered);
}

static uint32_t least_of(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

/* Tries the triangle of the chord and an apex with every pair of divisions beyond its other two edges. */
static trigon_status try_apex(const search *state, chord base, uint32_t apex, size_t start) {
    optimal_solver *solver = state->solver;
    const trigon_point *points = state->points, from = points[base.from], to = points[base.to];
    const bool reflex[2] = {solver->reflex.items[base.from], solver->reflex.items[base.to]};
    division_range lefts = *range_of(state, base.from, apex), rights = *range_of(state, apex, base.to);
    uint32_t penalty =
        state->widths ? width_penalty(state->widths, width_of_triangle(from, points[apex], to)) : 0;
    for (uint32_t l = lefts.end; l-- > lefts.start;) {
        division left = solver->divisions.items[l];
        for (uint32_t r = rights.end; r-- > rights.start;) {
            division right = solver->divisions.items[r], *best = &solver->divisions.items[start];
            if (left.others + right.others >= best->others + state->slack)
                continue;
            int at_apex = orientation(points[left.last], points[apex], points[right.first]);
            if (at_apex < state->least_turn)
                continue;
            int at_from = l == lefts.start ? 1 : orientation(to, from, points[left.first]);
            if (at_from < state->least_turn)
                break;
            int at_to = r == rights.start ? 1 : orientation(points[right.last], to, from);
            uint32_t corners = state->max_corners ? (uint32_t)(left.corners + right.corners + at_apex) : 0;
            if (at_to < state->least_turn || corners > state->max_corners)
                continue;
            division grown = {left.first,
                              right.last,
                              (uint16_t)corners,
                              (uint16_t)apex,
                              left.others + right.others,
                              least_of(penalty, least_of(left.penalty, right.penalty)),
                              {l, r}};
            uint32_t cost = grown.others + PIECE_COST + grown.penalty;
            if (cost < best->others &&
                (!state->max_corners || corners + (uint32_t)(at_from + at_to) <= state->max_corners))
                *best = (division){base.to, base.from, 0, (uint16_t)apex, cost, UINT32_MAX, {l, r}};
            TRY(offer(state, start, grown, reflex));
        }
    }
    size_t work = (size_t)(lefts.end - lefts.start) * (rights.end - rights.start);
    solver->work += work;
    return context_spend(state->context, work);
}

/* Tries each apex that has solved chords to both ends. Given the order of solving, every such apex lies
 * between the ends. */
static trigon_status solve_chord(const search *state, chord base) {
    optimal_solver *solver = state->solver;
    const uint64_t *from_reach = solver->reach.items + base.from * state->words;
    const uint64_t *to_reach = solver->reach.items + base.to * state->words;
    size_t start = solver->divisions.count;
    for (uint32_t word = base.from / 64U; word <= base.to / 64U; word++)
        for (uint64_t apexes = from_reach[word] & to_reach[word]; apexes; apexes &= apexes - 1) {
            uint32_t apex = word * 64 + (uint32_t)__builtin_ctzll(apexes);
            if (orientation(state->points[base.from], state->points[apex], state->points[base.to]) <= 0)
                continue;
            if (solver->divisions.count == start) {
                if (base.to - base.from + 1U < state->count &&
                    !(leaves_inward(state, base.from, base.to) && leaves_inward(state, base.to, base.from)))
                    return TRIGON_OK;
                TRY(VECTOR_PUSH(state->context, &solver->divisions, (division){.others = UINT32_MAX / 2}));
            }
            TRY(try_apex(state, base, apex, start));
        }
    if (solver->divisions.count > start)
        record_chord(state, base.from, base.to, start);
    return TRIGON_OK;
}

static trigon_status list_cuts(const search *state) {
    optimal_solver *solver = state->solver;
    index_vector *pending = &solver->pending;
    TRY(VECTOR_RESERVE(state->context, pending, 3 * (size_t)state->count));
    TRY(VECTOR_RESERVE(state->context, &solver->cuts, state->count));
    uint32_t *stack = pending->items;
    stack[0] = 0;
    stack[1] = state->count - 1;
    stack[2] = range_of(state, 0, state->count - 1)->start;
    solver->cuts.count = 0;
    for (size_t depth = 3; depth > 0;) {
        depth -= 3;
        division chosen = solver->divisions.items[stack[depth + 2]];
        const uint32_t ends[3] = {stack[depth], chosen.apex, stack[depth + 1]};
        for (int side = 0; side < 2; side++) {
            if (ends[side] + 1 == ends[side + 1])
                continue;
            if (chosen.sides[side] == range_of(state, ends[side], ends[side + 1])->start)
                solver->cuts.items[solver->cuts.count++] =
                    (chord){(uint16_t)ends[side], (uint16_t)ends[side + 1]};
            stack[depth++] = ends[side];
            stack[depth++] = ends[side + 1];
            stack[depth++] = chosen.sides[side];
        }
    }
    return TRIGON_OK;
}

trigon_status optimal_partition_solve(trigon_context *context, optimal_solver *solver,
                                      const piece_rules *rules, bool weighed, size_t to_beat, bool *found) {
    const trigon_point *points = solver->polygon.items;
    uint32_t count = (uint32_t)solver->polygon.count, reflex_count = 0;
    search state = {context,
                    solver,
                    points,
                    count,
                    (count + 63) / 64,
                    rules->max_corners < count ? rules->max_corners : 0,
                    rules->strict,
                    weighed ? &rules->widths : NULL,
                    weighed ? PIECE_COST : 0,
                    true};
    TRY(VECTOR_RESIZE(context, &solver->reflex, count));
    TRY(VECTOR_RESIZE(context, &solver->blunt, count));
    for (uint32_t i = 0, before = count - 1; i < count; before = i++) {
        int turn = orientation(points[before], points[i], points[i + 1 < count ? i + 1 : 0]);
        solver->blunt.items[i] = turn <= 0;
        solver->reflex.items[i] = turn < state.least_turn;
        reflex_count += solver->reflex.items[i];
    }
    state.every_chord = weighed || state.max_corners || reflex_count == 0;
    /* A cut settles at most two reflex vertices. */
    *found = false;
    if (to_beat <= (size_t)((reflex_count + 1) / 2 + 1) * PIECE_COST)
        return TRIGON_OK;
    TRY(VECTOR_RESIZE(context, &solver->ranges, (size_t)count * count));
    TRY(VECTOR_RESIZE(context, &solver->reach, (size_t)count * state.words));
    memset(solver->reach.items, 0, solver->reach.count * sizeof *solver->reach.items);
    solver->divisions.count = 0;
    for (uint16_t to = 1; to < (uint16_t)count; to++) {
        uint16_t before = (uint16_t)(to - 1);
        TRY(VECTOR_PUSH(context, &solver->divisions,
                        (division){.first = to, .last = before, .penalty = UINT32_MAX}));
        record_chord(&state, before, to, solver->divisions.count - 1);
        for (uint16_t from = before; from-- > 0;)
            if (state.every_chord || solver->blunt.items[from] || solver->blunt.items[to] ||
                to - from + 1U == count)
                TRY(solve_chord(&state, (chord){from, to}));
    }
    *found = solver->divisions.items[range_of(&state, 0, count - 1)->start].others < to_beat;
    return *found ? list_cuts(&state) : TRIGON_OK;
}
