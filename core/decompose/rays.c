#include "core/decompose/rays.h"
#include "core/mesh/rounds.h"

/* An item of a triangle's list of the rays that have entered it. */
typedef struct {
    uint32_t ray, next;
} passage;

typedef struct {
    trigon_context *context;
    const partition *triangles;
    ray_vector *rays;
    uint32_t *corner_of; /* each half-edge's origin */
    uint32_t *arrival; /* for each corner the boundary edge that reaches it; TRIGON_NONE once it is settled */
    uint32_t *first_passage;
    VECTOR(passage) passages;
} caster;

static void caster_free(caster *state) {
    trigon_memory_free(state->arrival);
    trigon_memory_free(state->first_passage);
    VECTOR_FREE(&state->passages);
}

static int side_of(directed_line line, trigon_point point) {
    return orientation(line.from, line.to, point);
}

static int turn_between(directed_line one, directed_line other) {
    return cross_sign(one.from, one.to, other.from, other.to);
}

/* Whether a ray along `line`, if nothing stopped it, would cross an earlier one between that one's ends. */
static bool would_cross(const caster *state, directed_line line, const ray *earlier) {
    int start_side = side_of(line, earlier->line.to), turn = turn_between(line, earlier->line);
    if (start_side * turn >= 0 || side_of(earlier->line, line.to) != turn)
        return false;
    directed_line target = ray_target_line(state->triangles, state->rays->items, earlier);
    return turn == (earlier->kind == RAY_TO_CORNER ? side_of(line, target.from)
                                                   : crossing_side(line, earlier->line, target));
}

/* Keeps in *nearest the first of the triangle's rays, and of those seen before, that the new ray
 * would cross. */
static trigon_status enter_triangle(caster *state, uint32_t triangle, directed_line line, uint32_t *nearest) {
    const ray *rays = state->rays->items;
    for (uint32_t at = state->first_passage[triangle]; at != TRIGON_NONE;
         at = state->passages.items[at].next) {
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a list is empty until a passage is pushed
        uint32_t other = state->passages.items[at].ray;
        TRY(context_spend(state->context, 4));
        if (other != *nearest && would_cross(state, line, &rays[other]) &&
            (*nearest == TRIGON_NONE || crossing_side(rays[*nearest].line, line, rays[other].line) ==
                                            side_of(rays[*nearest].line, line.to)))
            *nearest = other;
    }
    if (state->passages.count == TRIGON_NONE)
        return CONTEXT_FAIL(state->context, TRIGON_TOO_LARGE,
                            "the cuts are too long for `extend`; use `merge`");
    TRY(VECTOR_PUSH(state->context, &state->passages,
                    (passage){(uint32_t)state->rays->count, state->first_passage[triangle]}));
    state->first_passage[triangle] = (uint32_t)state->passages.count - 1;
    return context_spend(state->context, 2);
}

/* A ray that arrives between the extensions of a corner's two edges leaves no reflex angle there. */
static void arrive(caster *state, directed_line line, uint32_t corner) {
    uint32_t arrival = state->arrival[corner];
    if (arrival != TRIGON_NONE && side_of(line, partition_origin(state->triangles, arrival)) <= 0 &&
        side_of(line, partition_target(state->triangles, corner)) >= 0)
        state->arrival[corner] = TRIGON_NONE;
}

/* Walks a ray through the triangles. `exit` is the half-edge by which it leaves the present one. That edge
 * starts right of the ray, and ends on it or left of it. */
static trigon_status cast(caster *state, uint32_t corner) {
    const partition *triangles = state->triangles;
    const partition_edge *edges = triangles->edges.items;
    directed_line line = {partition_origin(triangles, state->arrival[corner]),
                          partition_origin(triangles, corner)};
    uint32_t exit = edges[corner].next, nearest = TRIGON_NONE;
    while (side_of(line, partition_target(triangles, exit)) < 0)
        exit = edges[edges[edges[exit].next].twin].next;
    for (;;) {
        TRY(enter_triangle(state, exit / 3, line, &nearest));
        directed_line exit_line = {partition_origin(triangles, exit), partition_target(triangles, exit)};
        bool at_vertex = side_of(line, exit_line.to) == 0;
        int beyond =
            nearest == TRIGON_NONE ? -1 : crossing_side(exit_line, line, state->rays->items[nearest].line);
        if (beyond >= 0)
            return VECTOR_PUSH(state->context, state->rays, (ray){line, corner, RAY_TO_RAY, nearest});
        if (at_vertex) {
            uint32_t reached = state->corner_of[edges[exit].next];
            arrive(state, line, reached);
            return VECTOR_PUSH(state->context, state->rays, (ray){line, corner, RAY_TO_CORNER, reached});
        }
        uint32_t entry = edges[exit].twin;
        if (entry == TRIGON_NONE)
            return VECTOR_PUSH(state->context, state->rays, (ray){line, corner, RAY_TO_EDGE, exit});
        exit = edges[entry].next;
        if (side_of(line, partition_target(triangles, exit)) < 0)
            exit = edges[exit].next;
    }
}

trigon_status rays_cast(trigon_context *context, partition *triangles, ray_vector *rays) {
    const partition_edge *edges = triangles->edges.items;
    size_t count = triangles->edges.count;
    TRY(partition_clear_marks(context, triangles));
    SCOPED_BY(caster_free) caster state = {context, triangles, rays, .corner_of = triangles->marks.items};
    SCOPED index_vector reflex = {0};
    TRY(ALLOCATE(context, &state.arrival, count));
    TRY(ALLOCATE(context, &state.first_passage, count / 3));
    for (uint32_t corner = 0; corner < count; corner++) {
        state.first_passage[corner / 3] = TRIGON_NONE;
        if (edges[corner].twin != TRIGON_NONE)
            continue;
        uint32_t arrival = corner;
        for (uint32_t spoke = corner; spoke != TRIGON_NONE; spoke = edges[arrival].twin) {
            state.corner_of[spoke] = corner;
            arrival = edges[spoke].previous;
        }
        state.arrival[corner] = arrival;
        if (partition_turn(triangles, arrival, corner) < 0)
            TRY(VECTOR_PUSH(context, &reflex, corner));
    }
    /* Rays are cast in a randomised order, so that the early ones are spread out and stop the later ones
     * soon. */
    size_t next = 0;
    for (rounds order = rounds_start(reflex.count); reflex.items && rounds_next(&order, &next);)
        if (state.arrival[reflex.items[next]] != TRIGON_NONE)
            TRY(cast(&state, reflex.items[next]));
    return TRIGON_OK;
}
