/* Each piece is traced along directed sides, keeping the piece on the left. A boundary edge is one side,
 * which has its half-edge's number. Ray r is two sides: first_end + 2r leaves its start, and first_end + 2r +
 * 1 leaves its finish. Each end of a ray lies on some other side, at a junction. A trace that reaches the
 * junction turns off along the ray. */
#include "core/decompose/extend.h"
#include "core/decompose/rays.h"
#include "core/space/point_set.h"

#include <stdlib.h>

typedef struct {
    uint32_t side, end;
    bool at_corner;            /* at the start of the side, and so at any angle to it */
    directed_line along, away; /* the side, and the ray as it leaves */
    trigon_point point;
} junction;

typedef struct {
    const partition *triangles;
    uint32_t first_end, side_count;
    junction *junctions;      /* sorted by side, and along it */
    uint32_t *first_junction; /* of each side, and then their number */
    uint32_t *junction_of;    /* each end */
    bool *traced;             /* each side's first stretch, and then the stretch after each junction */
    point_vector loop, hull;
} tracer;

static void tracer_free(tracer *state) {
    trigon_memory_free(state->junctions);
    trigon_memory_free(state->first_junction);
    trigon_memory_free(state->junction_of);
    trigon_memory_free(state->traced);
    VECTOR_FREE(&state->loop);
    VECTOR_FREE(&state->hull);
}

static directed_line reversed(directed_line line) {
    return (directed_line){line.to, line.from};
}

static bool leaves_to_left(const junction *at) {
    return cross_sign(at->along.from, at->along.to, at->away.from, at->away.to) > 0;
}

/* Of junctions at one point, the sharpest turn comes first. */
static int compare_junctions(const void *first, const void *second) {
    const junction *one = first, *other = second;
    if (one->side != other->side)
        return one->side < other->side ? -1 : 1;
    if (one->at_corner != other->at_corner)
        return one->at_corner ? -1 : 1;
    int order = one->at_corner ? leaves_to_left(one) - leaves_to_left(other)
                               : -crossing_side(other->away, one->along, one->away);
    return order ? order : cross_sign(one->away.from, one->away.to, other->away.from, other->away.to);
}

static junction finish_of(const tracer *state, const ray *rays, uint32_t index) {
    const ray *cast = &rays[index];
    directed_line target = ray_target_line(state->triangles, rays, cast);
    junction made = {cast->target, 2 * index + 1,        cast->kind == RAY_TO_CORNER,
                     target,       reversed(cast->line), target.from};
    if (!made.at_corner)
        made.point = crossing_point(target.from, target.to, cast->line.from, cast->line.to);
    if (cast->kind == RAY_TO_RAY) {
        bool on_left = leaves_to_left(&made);
        made.side = state->first_end + 2 * cast->target + !on_left;
        made.along = on_left ? target : reversed(target);
    }
    return made;
}

static trigon_status place_junctions(trigon_context *context, tracer *state, const ray_vector *rays) {
    size_t count = 2 * rays->count;
    TRY(ALLOCATE(context, &state->junctions, count));
    TRY(ALLOCATE(context, &state->junction_of, count));
    TRY(ALLOCATE_ZEROED(context, &state->first_junction, state->side_count + 1));
    for (uint32_t i = 0; i < rays->count; i++) {
        const ray *cast = &rays->items[i];
        directed_line edge = {cast->line.to, partition_target(state->triangles, cast->start)};
        state->junctions[2 * i] = (junction){cast->start, 2 * i, true, edge, cast->line, cast->line.to};
        state->junctions[2 * i + 1] = finish_of(state, rays->items, i);
        TRY(context_spend(context, 64));
    }
    qsort(state->junctions, count, sizeof *state->junctions, compare_junctions);
    for (uint32_t i = 0; i < count; i++) {
        state->junction_of[state->junctions[i].end] = i;
        state->first_junction[state->junctions[i].side + 1]++;
    }
    for (uint32_t side = 0; side < state->side_count; side++)
        state->first_junction[side + 1] += state->first_junction[side];
    return TRIGON_OK;
}

typedef struct {
    trigon_point start;
    directed_line line;
    bool is_empty; /* it ends at a junction in the corner where it starts */
    uint32_t next;
} stretch_view;

static stretch_view view_stretch(const tracer *state, uint32_t stretch) {
    stretch_view view;
    uint32_t side = stretch, coming = 0;
    if (stretch >= state->side_count) {
        const junction *passed = &state->junctions[stretch - state->side_count];
        view = (stretch_view){.start = passed->point, .line = passed->along};
        side = passed->side;
        coming = stretch - state->side_count + 1;
    } else if (stretch >= state->first_end) {
        const junction *left = &state->junctions[state->junction_of[stretch - state->first_end]];
        view = (stretch_view){.start = left->point, .line = left->away};
        coming = state->first_junction[side];
    } else {
        trigon_point start = partition_origin(state->triangles, side);
        view = (stretch_view){.start = start, .line = {start, partition_target(state->triangles, side)}};
        coming = state->first_junction[side];
    }
    if (coming < state->first_junction[side + 1]) {
        view.is_empty = state->junctions[coming].at_corner;
        view.next = state->first_end + state->junctions[coming].end;
    } else {
        view.next = side < state->first_end
                        ? partition_follow_boundary(state->triangles, side)
                        : state->side_count + state->junction_of[(side - state->first_end) ^ 1];
    }
    return view;
}

/* Straight angles are left out before rounding can bend them. */
static trigon_status trace_piece(trigon_context *context, tracer *state, uint32_t stretch, piece_list *list) {
    stretch_view view = view_stretch(state, stretch);
    while (view.is_empty)
        view = view_stretch(state, view.next);
    directed_line heading = view.line;
    for (state->loop.count = 0; !state->traced[view.next];) {
        state->traced[view.next] = true;
        view = view_stretch(state, view.next);
        if (view.is_empty || cross_sign(heading.from, heading.to, view.line.from, view.line.to) == 0)
            continue;
        heading = view.line;
        TRY(VECTOR_PUSH(context, &state->loop, view.start));
    }
    TRY(context_spend(context, 8 * state->loop.count));
    TRY(VECTOR_RESERVE(context, &state->hull, 2 * state->loop.count));
    state->hull.count = points_hull(state->loop.items, state->loop.count, state->hull.items);
    return state->hull.count < 3 ? TRIGON_OK : piece_list_add(context, list, &state->hull);
}

trigon_status extend_edges(trigon_context *context, partition *triangles, piece_list *list) {
    SCOPED ray_vector rays = {0};
    TRY(rays_cast(context, triangles, &rays));
    uint32_t first_end = (uint32_t)triangles->edges.count, ends = 2 * (uint32_t)rays.count;
    SCOPED_BY(tracer_free) tracer state = {triangles, first_end, .side_count = first_end + ends};
    TRY(place_junctions(context, &state, &rays));
    TRY(ALLOCATE_ZEROED(context, &state.traced, state.side_count + ends));
    for (uint32_t stretch = 0; stretch < state.side_count; stretch++)
        if (!state.traced[stretch] &&
            (stretch >= first_end || triangles->edges.items[stretch].twin == TRIGON_NONE))
            TRY(trace_piece(context, &state, stretch, list));
    return TRIGON_OK;
}
