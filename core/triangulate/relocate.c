/* Mending a skinny triangle by moving a vertex that refinement added, as Erten and Üngör do, so that no new
 * one is needed. The places that make a good triangle with one edge are a convex set, bounded by two lines
 * and an arc. Those that suit all the edges round a vertex are then convex too, and the relaxation method of
 * Agmon, Motzkin and Schoenberg finds one. */
#include "core/mesh/delaunay.h"
#include "core/triangulate/refiner.h"

enum {
    MOST_EDGES = 11, /* more would leave an angle under 30 degrees at the vertex, which is seldom mended */
    MOST_ROUNDS = 3,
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

/* Steps to the left of a line, and returns whether it had to. `square` is that of the length of `way`. */
static inline bool pass_line(trigon_point *point, trigon_point through, trigon_point way, double square) {
    double depth = -point_cross(way, point_minus(*point, through));
    if (depth <= 0)
        return false;
    *point = point_along(*point, point_left(way), OVERSHOOT * depth / square + MARGIN);
    return true;
}

static inline bool enter_disc(trigon_point *point, trigon_point centre, double radius_squared) {
    trigon_point out = point_minus(*point, centre);
    double reach = point_dot(out, out);
    if (reach <= radius_squared)
        return false;
    *point = point_along(*point, out, OVERSHOOT * (sqrt(radius_squared / reach) - 1) - MARGIN);
    return true;
}

/* Finds a step from the star's centre to where no angle is under the least, but for rounding. */
static bool find_step(const refiner *state, const vertex_star *star, trigon_point *step) {
    double cosine = state->least_angle.x, sine = state->least_angle.y;
    double rise = cosine / (2 * sine), spread = 1 / (4 * sine * sine);
    for (int round = 0; round < MOST_ROUNDS; round++) {
        bool moved = false;
        for (const trigon_point *from = star->ring; from < star->ring + star->count; from++) {
            trigon_point edge = point_minus(from[1], *from), up = point_left(edge);
            trigon_point along = {edge.x * cosine, edge.y * cosine};
            double square = point_dot(edge, edge);
            moved |= pass_line(step, *from, point_along(along, up, sine), square);
            moved |= pass_line(step, from[1], point_along(along, up, -sine), square);
            moved |= enter_disc(step, point_along(point_along(*from, edge, 0.5), up, rise), spread * square);
        }
        if (!moved)
            return true;
    }
    return false;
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
    while (pending->count > 0) {
        uint32_t edge = pending->items[--pending->count];
        if (!mesh_should_flip(mesh, edge))
            continue;
        const uint32_t slots[2] = {edge_triangle(edge), edge_triangle(mesh_twin(mesh, edge))};
        mesh_flip(mesh, edge);
        for (int i = 0; i < 2; i++) {
            TRY(refiner_inspect(state, slots[i]));
            TRY(VECTOR_PUSH(state->context, pending, edge_of(slots[i], 0)));
            TRY(VECTOR_PUSH(state->context, pending, edge_of(slots[i], 1)));
        }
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
