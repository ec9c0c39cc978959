/* Whether a ray makes a sliver depends on the rays that come after it. So all are cast, one ray beside each
 * sliver is aimed another way, and all are cast again. The attempt with the least penalty is kept. */
#include "core/decompose/extend.h"
#include "core/decompose/rays.h"
#include "core/space/plane.h"
#include "core/space/point_set.h"

enum {
    MOST_ATTEMPTS = 32,
    /* Once the attempts have covered this many half-edges, only so many more may fail to gain a quarter. */
    FREE_WORK = 1 << 15,
    MOST_FAILURES = 3
};

typedef struct {
    const piece_rules *rules;
    cells area;
    uint8_t *aims; /* see rays_cast */
    VECTOR(bool) traced;
    point_vector loop, hull;
    index_vector rays; /* along the edge that leaves each point of the loop */
    piece_list pieces;
    uint32_t attempt;
    uint64_t penalty;
    bool aimed_anew;
} tracer;

static void tracer_free(tracer *state) {
    cells_free(&state->area);
    trigon_memory_free(state->aims);
    VECTOR_FREE(&state->traced);
    VECTOR_FREE(&state->loop);
    VECTOR_FREE(&state->hull);
    VECTOR_FREE(&state->rays);
    piece_list_free(&state->pieces);
}

/* Straight angles are left out before rounding can bend them. */
static trigon_status trace_loop(trigon_context *context, tracer *state, uint32_t wall) {
    const cell_edge *edges = state->area.edges.items;
    state->loop.count = state->rays.count = 0;
    for (uint32_t next; !state->traced.items[wall]; wall = next) {
        state->traced.items[wall] = true;
        next = cells_follow_wall(&state->area, wall);
        directed_line one = edges[wall].line, other = edges[next].line;
        if (cross_sign(one.from, one.to, other.from, other.to) == 0) {
            if (state->rays.count > 0 && edges[next].ray != TRIGON_NONE)
                state->rays.items[state->rays.count - 1] = edges[next].ray;
            continue;
        }
        trigon_point point = edges[next].corner == TRIGON_NONE
                                 ? crossing_point(one.from, one.to, other.from, other.to)
                                 : partition_origin(state->area.triangles, edges[next].corner);
        TRY(VECTOR_PUSH(context, &state->loop, point));
        TRY(VECTOR_PUSH(context, &state->rays, edges[next].ray));
    }
    return context_spend(context, 16 * state->loop.count);
}

/* The ray along the loop's longest edge is most likely at fault. Every third attempt takes the others in
 * turn. */
static void aim_anew(tracer *state) {
    const trigon_point *points = state->loop.items;
    size_t count = state->loop.count;
    uint32_t chosen = TRIGON_NONE;
    double longest = -1;
    for (size_t step = 0; step < count; step++) {
        size_t i = (step + state->attempt / 3) % count;
        double length =
            state->attempt % 3 == 2 ? 0 : point_distance_squared(points[i], points[(i + 1) % count]);
        if (state->rays.items[i] != TRIGON_NONE && length > longest) {
            longest = length;
            chosen = state->rays.items[i];
        }
    }
    if (chosen != TRIGON_NONE) {
        state->aims[chosen]++;
        state->aimed_anew = true;
    }
}

/* A piece that has yet to be split may leave a part as narrow as its shortest edge. */
static double width_to_expect(const tracer *state) {
    const trigon_point *points = state->hull.items;
    size_t count = state->hull.count;
    double width = width_of_loop(points, count);
    if (state->rules->max_corners && count > state->rules->max_corners)
        for (size_t from = count - 1, to = 0; to < count; from = to++)
            width = lesser(width, point_length(point_minus(points[to], points[from])));
    return width;
}

static trigon_status add_piece(trigon_context *context, tracer *state) {
    size_t count = state->loop.count;
    TRY(VECTOR_RESERVE(context, &state->hull, 3 * count));
    trigon_point *hull = state->hull.items, *sorted = hull + 2 * count;
    memcpy(sorted, state->loop.items, count * sizeof *sorted);
    state->hull.count = points_hull(sorted, count, hull);
    bool flat = state->hull.count < 3;
    uint32_t penalty = width_penalty(&state->rules->widths, flat ? 0 : width_to_expect(state));
    state->penalty += penalty;
    if (penalty >= PIECE_COST)
        aim_anew(state);
    return flat ? TRIGON_OK : piece_list_add(context, &state->pieces, hull, state->hull.count);
}

static trigon_status attempt(trigon_context *context, tracer *state, const partition *triangles) {
    TRY(cells_start(context, &state->area, triangles));
    TRY(rays_cast(context, &state->area, state->aims));
    TRY(VECTOR_RESIZE(context, &state->traced, state->area.edges.count));
    memset(state->traced.items, 0, state->traced.count);
    state->pieces.points.count = state->pieces.entries.count = 0;
    state->penalty = 0;
    state->aimed_anew = false;
    for (uint32_t edge = 0; edge < state->area.edges.count; edge++) {
        const cell_edge *half = &state->area.edges.items[edge];
        if (half->next == TRIGON_NONE || half->twin != TRIGON_NONE || state->traced.items[edge])
            continue;
        TRY(trace_loop(context, state, edge));
        TRY(add_piece(context, state));
    }
    return TRIGON_OK;
}

trigon_status extend_edges(trigon_context *context, const partition *triangles, const piece_rules *rules,
                           piece_list *list) {
    SCOPED_BY(tracer_free) tracer state = {.rules = rules, .aimed_anew = true};
    TRY(ALLOCATE_ZEROED(context, &state.aims, triangles->edges.count));
    uint64_t least = UINT64_MAX;
    for (int failures = 0; failures < MOST_FAILURES && state.aimed_anew && state.attempt < MOST_ATTEMPTS;
         state.attempt++) {
        TRY(attempt(context, &state, triangles));
        failures += state.penalty >= least - least / 4 && state.attempt * triangles->edges.count >= FREE_WORK;
        if (state.penalty < least) {
            piece_list beaten = *list;
            *list = state.pieces;
            state.pieces = beaten;
            least = state.penalty;
        }
    }
    return TRIGON_OK;
}
