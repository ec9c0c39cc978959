#include "core/mesh/interleave.h"
#include "core/exact/in_circle_pair.h"
#include "core/mesh/cavity.h"
#include "core/mesh/rounds.h"
#include "core/space/plane.h"

/* A longer way is left to the exact walk. */
enum {
    MOST_ROUGH_STEPS = 64
};

/* A strip, and the vertex that is on its way into it. */
typedef struct lane {
    trigon_point point;
    uint32_t vertex;
    uint32_t triangle;    /* near the point */
    uint32_t ghost_spoke; /* stands in for the entry of `spokes` that the ghost vertex lacks */
    mesh_strip *strip;
    rounds order;
} lane;

/* An edge of a hole that is still growing. The hole's triangles form a tree, so each that joins it puts two
 * edges in the place of one, and has the slot for the triangle that the second one needs. */
typedef struct front_edge {
    uint32_t outer; /* the half-edge outside the hole */
    uint32_t slot;
    uint32_t lane;
    uint32_t to; /* the vertex at its end, once it has a triangle */
} front_edge;

typedef VECTOR(front_edge) front_vector;

typedef struct inserter {
    trigon_context *context;
    const triangle_mesh *mesh;
    lane lanes[MOST_INTERLEAVED];
    size_t count, steps;
    front_vector front, next_front, rim;
} inserter;

static void inserter_free(inserter *state) {
    VECTOR_FREE(&state->front);
    VECTOR_FREE(&state->next_front);
    VECTOR_FREE(&state->rim);
}

/* Indexed by a half-edge's last two bits. */
static const uint8_t NEXT_CORNER[4] = {1, 2, 0}, PREVIOUS_CORNER[4] = {2, 0, 1};

/* Gives each lane its next vertex, and drops the lanes that have none. */
static void take_vertices(inserter *state) {
    for (lane *at = state->lanes; at < state->lanes + state->count;) {
        size_t offset = 0;
        if (!rounds_next(&at->order, &offset)) {
            *at = state->lanes[--state->count];
            continue;
        }
        at->vertex = at->strip->first + (uint32_t)offset;
        at->point = mesh_point(state->mesh, at->vertex);
        at++;
    }
}

/* Moves each lane's triangle toward its point, in rounded arithmetic. It stops at a ghost. */
static void walk_roughly(inserter *state) {
    /* By the set of edges that have the point on their right. */
    static const uint8_t WAY_OUT[8] = {0, 0, 1, 0, 2, 2, 1, 0};
    const mesh_triangle *triangles = state->mesh->triangles.items;
    const trigon_point *points = state->mesh->points.items;
    lane *walking[MOST_INTERLEAVED];
    size_t count = state->count;
    for (size_t i = 0; i < count; i++)
        walking[i] = &state->lanes[i];
    for (int step = 0; count > 0 && step < MOST_ROUGH_STEPS; step++) {
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            lane *walker = walking[i];
            const mesh_triangle *at = &triangles[walker->triangle];
            if (!triangle_is_real(at))
                continue;
            trigon_point a = point_minus(points[at->corners[0]], walker->point);
            trigon_point b = point_minus(points[at->corners[1]], walker->point);
            trigon_point c = point_minus(points[at->corners[2]], walker->point);
            uint32_t right = (uint32_t)(a.x * b.y < a.y * b.x) + 2 * (uint32_t)(b.x * c.y < b.y * c.x) +
                             4 * (uint32_t)(c.x * a.y < c.y * a.x);
            uint32_t moves = right != 0;
            walker->triangle ^= (walker->triangle ^ edge_triangle(at->twins[WAY_OUT[right]])) & (0 - moves);
            walking[kept] = walker;
            kept += moves;
        }
        state->steps += count;
        count = kept;
    }
}

/* Breaks no tie, since the point may be a corner. */
static inline bool is_in_circle(const triangle_mesh *mesh, uint32_t slot, trigon_point point) {
    const trigon_point *points = mesh->points.items;
    const uint32_t *corners = mesh->triangles.items[slot].corners;
    if (!triangle_is_real(&mesh->triangles.items[slot]))
        return ghost_holds(points, corners[0], corners[1], corners[2], point);
    return in_circle(points[corners[0]], points[corners[1]], points[corners[2]], point) > 0;
}

/* Starts each hole with a triangle whose circle holds its point, from which it spreads to all the others. The
 * exact walk finds one where the rough walk has not, or else the vertex that is there already. */
static void open_holes(inserter *state, const uint32_t *input, uint32_t *vertex_of) {
    const triangle_mesh *mesh = state->mesh;
    front_edge *front = state->front.items;
    for (uint32_t number = 0; number < state->count; number++) {
        lane *at = &state->lanes[number];
        if (!is_in_circle(mesh, at->triangle, at->point)) {
            mesh_place place = mesh_walk(mesh, edge_of(at->triangle, 0), at->point);
            state->steps += place.steps;
            at->triangle = edge_triangle(place.edge);
            if (place.kind == PLACE_VERTEX) {
                vertex_of[input[at->vertex]] = mesh_origin(mesh, place.edge);
                continue;
            }
        }
        const uint32_t *twins = mesh->triangles.items[at->triangle].twins;
        *front++ = (front_edge){twins[0], at->triangle, number, 0};
        *front++ = (front_edge){twins[1], at->strip->end_slot++, number, 0};
        *front++ = (front_edge){twins[2], at->strip->end_slot++, number, 0};
        mesh->spokes.items[at->vertex] = edge_of(at->triangle, 2);
    }
    state->front.count = (size_t)(front - state->front.items);
}

static bool spreads_across(const inserter *state, front_edge edge) {
    const uint32_t *corners = mesh_face(state->mesh, edge.outer)->corners;
    return cavity_takes(state->mesh->points.items, corners[0], corners[1], corners[2],
                        state->lanes[edge.lane].point);
}

/* Where the edges of the front are written next. */
typedef struct front_sinks {
    front_edge *next, *rim;
} front_sinks;

/* The edge goes to the rim, or gives way to the other two of the triangle beyond it. */
static inline void pass_on(front_sinks *sinks, front_edge edge, const mesh_triangle *beyond, size_t spreads) {
    uint32_t next = beyond->twins[NEXT_CORNER[edge.outer & 3]],
             previous = beyond->twins[PREVIOUS_CORNER[edge.outer & 3]];
    sinks->next[0] = sinks->next[1] = *sinks->rim = edge;
    sinks->next[0].outer = next;
    sinks->next[1].outer = previous;
    sinks->next[1].slot = edge_triangle(edge.outer);
    sinks->next += 2 * spreads;
    sinks->rim += 1 - spreads;
}

/* Tests each edge of the front, two at a time. */
static trigon_status spread_holes(inserter *state) {
    const mesh_triangle *triangles = state->mesh->triangles.items;
    const trigon_point *points = state->mesh->points.items;
    size_t count = state->front.count;
    TRY(VECTOR_RESERVE(state->context, &state->next_front, 2 * count));
    TRY(VECTOR_RESERVE(state->context, &state->rim, state->rim.count + count));
    front_sinks sinks = {state->next_front.items, state->rim.items + state->rim.count};
    const front_edge *edge = state->front.items, *end = edge + count;
    for (; edge + 1 < end; edge += 2) {
        const mesh_triangle *one = &triangles[edge_triangle(edge[0].outer)],
                            *other = &triangles[edge_triangle(edge[1].outer)];
        pair_verdict verdict = {{0}, {0}};
        if (__builtin_expect(triangle_is_real(one) && triangle_is_real(other), 1))
            verdict = in_circle_pair(points, one->corners, &state->lanes[edge[0].lane].point, other->corners,
                                     &state->lanes[edge[1].lane].point);
        two_masks sure = verdict.inside | verdict.outside;
        size_t spreads[2] = {(size_t)-verdict.inside[0], (size_t)-verdict.inside[1]};
        if (__builtin_expect(!sure[0], 0))
            spreads[0] = spreads_across(state, edge[0]);
        if (__builtin_expect(!sure[1], 0))
            spreads[1] = spreads_across(state, edge[1]);
        pass_on(&sinks, edge[0], one, spreads[0]);
        pass_on(&sinks, edge[1], other, spreads[1]);
    }
    if (edge < end)
        pass_on(&sinks, *edge, &triangles[edge_triangle(edge->outer)], spreads_across(state, *edge));
    state->rim.count = (size_t)(sinks.rim - state->rim.items);
    state->next_front.count = (size_t)(sinks.next - state->next_front.items);
    front_vector spent = state->front;
    state->front = state->next_front;
    state->next_front = spent;
    state->steps += count;
    return TRIGON_OK;
}

/* Builds a triangle on each edge of the rims. It finds its neighbour as the spoke of that edge's end. */
static void fill_holes(inserter *state) {
    mesh_triangle *triangles = state->mesh->triangles.items;
    uint32_t *spokes = state->mesh->spokes.items;
    front_edge *rim = state->rim.items, *end = rim + state->rim.count;
    for (front_edge *edge = rim; edge < end; edge++) {
        uint32_t outer = edge->outer, slot = edge->slot;
        mesh_triangle *beyond = &triangles[edge_triangle(outer)];
        lane *owner = &state->lanes[edge->lane];
        uint32_t from = beyond->corners[NEXT_CORNER[outer & 3]], to = beyond->corners[outer & 3];
        triangles[slot] = (mesh_triangle){{from, to, owner->vertex}, {TRIGON_NONE}, {outer}, 0};
        beyond->twins[outer & 3] = edge_of(slot, 0);
        *(from == MESH_GHOST ? &owner->ghost_spoke : &spokes[from]) = edge_of(slot, 0);
        edge->to = to;
    }
    for (const front_edge *edge = rim; edge < end; edge++) {
        uint32_t spoke = edge->to == MESH_GHOST ? state->lanes[edge->lane].ghost_spoke : spokes[edge->to];
        uint32_t slot = edge->slot;
        triangles[slot].twins[1] = spoke + 2;
        triangles[edge_triangle(spoke)].twins[2] = edge_of(slot, 1);
    }
    state->rim.count = 0;
}

trigon_status mesh_insert_interleaved(trigon_context *context, const triangle_mesh *mesh, mesh_strip *strips,
                                      size_t count, const uint32_t *input, uint32_t *vertex_of) {
    ASSERT(count <= MOST_INTERLEAVED);
    SCOPED_BY(inserter_free) inserter state = {.context = context, .mesh = mesh, .count = count};
    for (size_t i = 0; i < count; i++)
        state.lanes[i] = (lane){.triangle = 2 * strips[i].first,
                                .strip = &strips[i],
                                .order = rounds_start(strips[i].end - strips[i].first)};
    for (take_vertices(&state); state.count > 0; take_vertices(&state)) {
        state.steps = 0;
        walk_roughly(&state);
        TRY(VECTOR_RESERVE(context, &state.front, 3 * state.count));
        open_holes(&state, input, vertex_of);
        while (state.front.count > 0)
            TRY(spread_holes(&state));
        fill_holes(&state);
        TRY(context_spend(context, state.steps));
    }
    return TRIGON_OK;
}
