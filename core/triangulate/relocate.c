/* Mending a skinny triangle by moving a vertex that refinement added, as Erten and Üngör do, so that no new
 * one is needed. The places that make a good triangle with one edge are a convex set, bounded by two lines
 * and an arc. Those that suit all the edges round a vertex are then convex too, and the relaxation method of
 * Agmon, Motzkin and Schoenberg finds one. */
#include "core/mesh/delaunay.h"
#include "core/triangulate/refiner.h"

enum {
    MOST_EDGES = 11,   /* more would leave an angle under 30 degrees at the vertex, which is seldom mended */
    MOST_STEPS = 6,    /* of the search */
    MOST_CROWDING = 8, /* how many times shorter than its scale a moved vertex's edges may be */
    LEAST_ULPS = 1024, /* in such an edge, since rounding can undo a shorter step's work */
    /* Each move mends a triangle and spoils none, but its flips may. This many for each vertex ends that. */
    MOVES_A_VERTEX = 4
};

/* A step goes this much further than the border of a set, and this share of the edge's length more. */
#define OVERSHOOT 1.5
#define MARGIN 0.005

/* The vertices round one, counter-clockwise and relative to it. The first is repeated after the last. */
typedef struct {
    trigon_point ring[MOST_EDGES + 1];
    uint32_t count;
} vertex_star;

static bool find_star(const triangle_mesh *mesh, uint32_t vertex, vertex_star *star) {
    trigon_point centre = mesh_point(mesh, vertex);
    uint32_t first = mesh->spokes.items[vertex], spoke = first;
    star->count = 0;
    do {
        if (star->count == MOST_EDGES)
            return false;
        star->ring[star->count++] = point_minus(mesh_point(mesh, mesh_target(mesh, spoke)), centre);
        spoke = mesh_rotate(mesh, spoke);
    } while (spoke != first);
    star->ring[star->count] = star->ring[0];
    return true;
}

/* What one edge of the ring asks of the centre: to be left of two lines, and within a disc. */
typedef struct {
    trigon_point normals[2], centre;
    double offsets[2], per_square, per_radius_squared;
} edge_demands;

static inline edge_demands demands_of(const refiner *state, trigon_point from, trigon_point to) {
    double cosine = state->least_angle.x, sine = state->least_angle.y;
    trigon_point edge = point_minus(to, from), up = point_left(edge), raised = {up.x * cosine, up.y * cosine};
    trigon_point first = point_along(raised, edge, -sine), second = point_along(raised, edge, sine);
    double per_square = 1 / point_dot(edge, edge);
    return (edge_demands){{first, second},
                          point_along(point_along(from, edge, 0.5), up, cosine / (2 * sine)),
                          {point_dot(first, from), point_dot(second, to)},
                          per_square,
                          4 * sine * sine * per_square};
}

/* Steps past each border that the point is short of. Returns whether there was none. */
static inline bool meet_demands(const edge_demands *asked, trigon_point *point) {
    trigon_point out = point_minus(*point, asked->centre);
    double reach = point_dot(out, out) * asked->per_radius_squared;
    double depths[2] = {asked->offsets[0] - point_dot(asked->normals[0], *point),
                        asked->offsets[1] - point_dot(asked->normals[1], *point)};
    if (greater(greater(depths[0], depths[1]), reach - 1) <= 0)
        return true;
    for (int i = 0; i < 2; i++)
        *point = point_along(*point, asked->normals[i],
                             (depths[i] > 0) * (OVERSHOOT * depths[i] * asked->per_square + MARGIN));
    *point = point_along(*point, out, (reach > 1) * (OVERSHOOT * (1 / sqrt(reach) - 1) - MARGIN));
    return false;
}

/* Finds a step from the star's centre to where no angle is under the least, but for rounding. */
static bool find_step(const refiner *state, const vertex_star *star, trigon_point *step) {
    edge_demands asked[MOST_EDGES];
    for (uint32_t i = 0; i < star->count; i++)
        asked[i] = demands_of(state, star->ring[i], star->ring[i + 1]);
    for (uint32_t i = 0, met = 0, steps = 0; met < star->count; i = i + 1 < star->count ? i + 1 : 0) {
        met = meet_demands(&asked[i], step) ? met + 1 : 0;
        if (met == 0 && ++steps > MOST_STEPS)
            return false;
    }
    return true;
}

/* A move must not crowd vertices, or there would always be room for more. */
static bool star_is_good(const refiner *state, uint32_t vertex, double scale) {
    trigon_point centre = mesh_point(state->mesh, vertex);
    uint32_t first = state->mesh->spokes.items[vertex], spoke = first;
    do {
        double square =
            point_distance_squared(centre, mesh_point(state->mesh, mesh_target(state->mesh, spoke)));
        if (square * MOST_CROWDING * MOST_CROWDING < scale * scale ||
            is_negligible(square / LEAST_ULPS / LEAST_ULPS, centre) ||
            !refiner_accepts(state, edge_triangle(spoke)))
            return false;
        spoke = mesh_rotate(state->mesh, spoke);
    } while (spoke != first);
    return true;
}

/* Makes the mesh Delaunay again round a vertex that has moved, and looks at the triangles that this makes. */
static trigon_status flip_round(refiner *state, uint32_t vertex) {
    triangle_mesh *mesh = state->mesh;
    index_vector *pending = &mesh->pending;
    uint32_t first = mesh->spokes.items[vertex], spoke = first;
    pending->count = 0;
    do {
        TRY(VECTOR_PUSH(state->context, pending, spoke));
        TRY(VECTOR_PUSH(state->context, pending, edge_next(spoke)));
        spoke = mesh_rotate(mesh, spoke);
    } while (spoke != first);
    for (bool flipped = true; flipped;) {
        uint32_t made[2];
        TRY(mesh_flip_next(state->context, mesh, made, &flipped));
        for (int i = 0; i < 2 && flipped; i++)
            TRY(refiner_inspect(state, made[i]));
    }
    return context_spend(state->context, MOST_EDGES * state->builder->bounds.lookup_steps);
}

trigon_status refiner_relocate(refiner *state, uint32_t vertex, bool *moved) {
    triangle_mesh *mesh = state->mesh;
    const added_vertex *added = builder_added(state->builder, vertex);
    vertex_star star;
    trigon_point old = mesh_point(mesh, vertex), step = {0, 0};
    *moved = added && added->subsegment == TRIGON_NONE &&
             state->moves < MOVES_A_VERTEX * state->builder->added.count && find_star(mesh, vertex, &star) &&
             find_step(state, &star, &step);
    if (!*moved)
        return TRIGON_OK;
    mesh->points.items[vertex] = point_flush(point_along(old, step, 1));
    *moved = point_in_range(mesh_point(mesh, vertex)) && star_is_good(state, vertex, added->scale);
    if (!*moved) {
        mesh->points.items[vertex] = old;
        return TRIGON_OK;
    }
    state->moves++;
    return flip_round(state, vertex);
}
