#include "core/triangulate/smooth.h"
#include "core/exact/predicates.h"
#include "core/mesh/delaunay.h"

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
        triangle_shape shape = triangle_shape_at(state->mesh, edge_triangle(spoke));
        if (orientation(shape.corners[0], shape.corners[1], shape.corners[2]) <= 0 ||
            breaks_bounds(state, &shape))
            return -1;
        worst = lesser(
            worst, shape.twice_area * shape.twice_area /
                       (shape.squares[(shape.shortest + 1) % 3] * shape.squares[(shape.shortest + 2) % 3]));
        spoke = mesh_rotate(state->mesh, spoke);
    } while (spoke != first);
    return worst;
}

/* Also leaves the edges that a move could unsettle in mesh->pending. */
static trigon_status find_mean(smoother *state, uint32_t vertex, trigon_point *mean) {
    triangle_mesh *mesh = state->mesh;
    trigon_point centre = mesh_point(mesh, vertex), sum = {0, 0};
    uint32_t first = mesh->spokes.items[vertex], spoke = first;
    mesh->pending.count = 0;
    do {
        sum = point_along(sum, point_minus(mesh_point(mesh, mesh_target(mesh, spoke)), centre), 1);
        TRY(VECTOR_PUSH(state->context, &mesh->pending, spoke));
        TRY(VECTOR_PUSH(state->context, &mesh->pending, edge_next(spoke)));
        spoke = mesh_rotate(mesh, spoke);
    } while (spoke != first);
    *mean = point_flush(point_along(centre, sum, 2 / (double)mesh->pending.count));
    return context_spend(state->context, mesh->pending.count * (state->builder->bounds.source_count + 2));
}

/* Flips never lower the smallest angle, but may break a bound: then *kept is false. */
static trigon_status flip_pending(smoother *state, bool *kept) {
    triangle_mesh *mesh = state->mesh;
    state->flips.count = 0;
    while (*kept && mesh->pending.count > 0) {
        uint32_t edge = mesh->pending.items[--mesh->pending.count];
        if (!mesh_should_flip(mesh, edge))
            continue;
        const uint32_t slots[2] = {edge_triangle(edge), edge_triangle(mesh_twin(mesh, edge))};
        mesh_flip(mesh, edge);
        for (int i = 0; i < 2; i++) {
            triangle_shape shape = triangle_shape_at(mesh, slots[i]);
            *kept &= !breaks_bounds(state, &shape);
            TRY(VECTOR_PUSH(state->context, &state->flips, mesh_origin(mesh, edge_of(slots[i], 2))));
            TRY(VECTOR_PUSH(state->context, &mesh->pending, edge_of(slots[i], 0)));
            TRY(VECTOR_PUSH(state->context, &mesh->pending, edge_of(slots[i], 1)));
        }
    }
    return TRIGON_OK;
}

static trigon_status smooth_vertex(smoother *state, uint32_t vertex) {
    triangle_mesh *mesh = state->mesh;
    trigon_point old = mesh_point(mesh, vertex), mean;
    double before = rate_star(state, vertex);
    TRY(find_mean(state, vertex, &mean));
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
            if (builder->added.items[i].subsegment == TRIGON_NONE)
                TRY(smooth_vertex(&state, builder->given_vertices + i));
    return TRIGON_OK;
}
