#include "core/triangulate/smooth.h"
#include "core/exact/predicates.h"
#include "core/mesh/delaunay.h"
#include "core/triangulate/refiner.h"

typedef struct {
    trigon_context *context;
    mesh_builder *builder;
    triangle_mesh *mesh;
    bool is_complete;
    index_vector flips; /* the ends of each diagonal that the present move has made */
} smoother;

static void smoother_free(smoother *state) {
    VECTOR_FREE(&state->flips);
}

/* In a complete mesh any angle under the least counts as a breach here, even an exempt one, since a triangle
 * may lose its exemption when it changes. */
static bool breaks_bounds(const smoother *state, const triangle_shape *shape) {
    const mesh_bounds *bounds = &state->builder->bounds;
    trigon_point before = shape->edges[(shape->shortest + 1) % 3],
                 after = shape->edges[(shape->shortest + 2) % 3];
    return bounds_too_large(bounds, shape) ||
           (state->is_complete && bounds_angle_is_sharp(bounds, (trigon_point){-before.x, -before.y}, after));
}

/* The squared sine of the smallest angle round a vertex; -1 if a triangle there is turned over or breaks a
 * bound. */
static double rate_star(const smoother *state, uint32_t vertex) {
    double worst = 1;
    uint32_t first = state->mesh->spokes.items[vertex], spoke = first;
    do {
        uint32_t slot = edge_triangle(spoke);
        spoke = mesh_rotate(state->mesh, spoke);
        if (!triangle_is_inside(&state->mesh->triangles.items[slot]))
            continue;
        triangle_shape shape = triangle_shape_at(state->mesh, slot);
        if (orientation(shape.corners[0], shape.corners[1], shape.corners[2]) <= 0 ||
            breaks_bounds(state, &shape))
            return -1;
        worst = lesser(
            worst, shape.twice_area * shape.twice_area /
                       (shape.squares[(shape.shortest + 1) % 3] * shape.squares[(shape.shortest + 2) % 3]));
    } while (spoke != first);
    return worst;
}

/* Also leaves the edges that a move could unsettle in mesh->pending. */
static trigon_status find_mean(smoother *state, uint32_t vertex, trigon_point *mean) {
    triangle_mesh *mesh = state->mesh;
    trigon_point centre = mesh_point(mesh, vertex), sum = {0, 0};
    uint32_t first = mesh->spokes.items[vertex], spoke = first, neighbours = 0;
    mesh->pending.count = 0;
    do {
        bool is_inside = triangle_is_inside(mesh_face(mesh, spoke));
        if (is_inside || mesh_is_constrained(mesh, spoke)) {
            sum = point_along(sum, point_minus(mesh_point(mesh, mesh_target(mesh, spoke)), centre), 1);
            neighbours++;
        }
        if (is_inside) {
            TRY(VECTOR_PUSH(state->context, &mesh->pending, spoke));
            TRY(VECTOR_PUSH(state->context, &mesh->pending, edge_next(spoke)));
        }
        spoke = mesh_rotate(mesh, spoke);
    } while (spoke != first);
    *mean = point_flush(point_along(centre, sum, 1 / (double)neighbours));
    return context_spend(state->context, mesh->pending.count * (state->builder->bounds.lookup_steps + 1));
}

/* Flips never lower the smallest angle, but may break a bound: then *kept is false. */
static trigon_status flip_pending(smoother *state, bool *kept) {
    triangle_mesh *mesh = state->mesh;
    state->flips.count = 0;
    for (bool flipped = true; *kept && flipped;) {
        uint32_t made[2];
        TRY(mesh_flip_next(state->context, mesh, made, &flipped));
        for (int i = 0; i < 2 && flipped; i++) {
            triangle_shape shape = triangle_shape_at(mesh, made[i]);
            *kept &= !breaks_bounds(state, &shape);
            TRY(VECTOR_PUSH(state->context, &state->flips, mesh_origin(mesh, edge_of(made[i], 2))));
        }
    }
    return TRIGON_OK;
}

/* Takes the goal of a vertex on a straight subsegment to the nearest point of that. Returns false if either
 * of the vertex's two edges along it would then be too long, or turned round. */
static bool slide(const smoother *state, uint32_t vertex, trigon_point *goal) {
    const triangle_mesh *mesh = state->mesh;
    const mesh_bounds *bounds = &state->builder->bounds;
    const added_vertex *added = builder_added(state->builder, vertex);
    mesh_segment ends = state->builder->area.subsegments.items[added->subsegment];
    trigon_point from = mesh_point(mesh, ends.from), to = mesh_point(mesh, ends.to);
    uint32_t ahead = mesh_find_edge(mesh, vertex, added->next);
    *goal = point_flush(point_between(from, to, segment_nearest_share(from, to, *goal)));
    *goal = refiner_keep_inward(mesh_face(mesh, mesh_twin(mesh, ahead)), from, to, *goal);
    *goal = refiner_keep_inward(mesh_face(mesh, ahead), to, from, *goal);
    const uint32_t edges[2] = {ahead, mesh_next_constraint(mesh, ahead)};
    for (int i = 0; i < 2; i++) {
        trigon_point end = mesh_point(mesh, mesh_target(mesh, edges[i]));
        double size = bounds_edge_size(bounds, bounds_finer_region(bounds, mesh, ahead),
                                       point_between(*goal, end, 0.5));
        if (point_distance_squared(*goal, end) > size * size ||
            point_dot(point_minus(end, *goal), point_minus(end, mesh_point(mesh, vertex))) <= 0)
            return false;
    }
    return true;
}

static trigon_status smooth_vertex(smoother *state, uint32_t vertex) {
    triangle_mesh *mesh = state->mesh;
    trigon_point old = mesh_point(mesh, vertex), mean;
    double before = rate_star(state, vertex);
    TRY(find_mean(state, vertex, &mean));
    if (builder_added(state->builder, vertex)->subsegment != TRIGON_NONE && !slide(state, vertex, &mean))
        return TRIGON_OK;
    mesh->points.items[vertex] = mean;
    bool kept = before >= 0 && rate_star(state, vertex) > before * (1 + 0x1p-30);
    TRY(flip_pending(state, &kept));
    if (kept)
        return TRIGON_OK;
    for (size_t left = state->flips.count; left > 0; left -= 2)
        mesh_flip(mesh, mesh_find_edge(mesh, state->flips.items[left - 2], state->flips.items[left - 1]));
    mesh->points.items[vertex] = old;
    return TRIGON_OK;
}

trigon_status smooth(trigon_context *context, mesh_builder *builder, unsigned rounds, bool is_complete) {
    SCOPED_BY(smoother_free) smoother state = {context, builder, &builder->area.mesh, is_complete, {0}};
    for (unsigned round = 0; round < rounds; round++)
        for (uint32_t i = 0; i < builder->added.count; i++)
            if (builder->added.items[i].subsegment == TRIGON_NONE ||
                !builder_is_curved(builder, builder->added.items[i].subsegment))
                TRY(smooth_vertex(&state, builder->given_vertices + i));
    return TRIGON_OK;
}
