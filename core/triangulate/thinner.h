/* The state of thinning: a coarse mesh over the vertices of the full one, and the points that it leaves out,
 * each listed under the triangle that holds it. */
#ifndef TRIGON_TRIANGULATE_THINNER_H
#define TRIGON_TRIANGULATE_THINNER_H

#include "core/mesh/surface.h"

typedef struct thinner {
    trigon_context *context;
    triangle_mesh mesh;
    const double *heights;
    double max_error;
    uint32_t *first; /* for each slot, the head of its list, or TRIGON_NONE */
    uint32_t *next;  /* for each vertex that is left out, the next in its list */
    index_vector inserted;
} thinner;

/* The first real triangle of a mesh that has one. */
static inline uint32_t thinner_first_slot(const triangle_mesh *mesh) {
    uint32_t slot = 0;
    while (!triangle_is_real(&mesh->triangles.items[slot]))
        slot++;
    return slot;
}

/* Finds a vertex that is left out, starting from the half-edge *near, which is set to one of its triangle.
 * *error is how far its height is from the surface. */
static inline trigon_status thinner_measure(const thinner *state, uint32_t vertex, uint32_t *near,
                                            double *error) {
    const triangle_mesh *mesh = &state->mesh;
    mesh_place place = mesh_walk(mesh, *near, mesh_point(mesh, vertex));
    ASSERT(place.kind == PLACE_FACE || place.kind == PLACE_EDGE);
    const uint32_t *at = mesh_face(mesh, place.edge)->corners;
    const trigon_point corners[3] = {mesh_point(mesh, at[0]), mesh_point(mesh, at[1]),
                                     mesh_point(mesh, at[2])};
    const double heights[3] = {state->heights[at[0]], state->heights[at[1]], state->heights[at[2]]};
    double weights[3];
    barycentric_weights(corners, mesh_point(mesh, vertex), weights);
    *error = fabs(barycentric_blend(weights, heights) - state->heights[vertex]);
    *near = place.edge;
    return context_spend(state->context, place.steps + 2);
}

static inline void thinner_list(thinner *state, uint32_t vertex, uint32_t slot) {
    state->next[vertex] = state->first[slot];
    state->first[slot] = vertex;
}

/* Appends a slot's list to `vertices`. */
static inline trigon_status thinner_gather(const thinner *state, uint32_t slot, index_vector *vertices) {
    for (uint32_t vertex = state->first[slot]; vertex != TRIGON_NONE; vertex = state->next[vertex])
        TRY(VECTOR_PUSH(state->context, vertices, vertex));
    return TRIGON_OK;
}

/* Inserts candidates until all the others are within max_error, and lists those. */
trigon_status thinner_insert(thinner *state, index_vector *candidates);
/* Takes inserted vertices out again, until none can go. */
trigon_status thinner_prune(thinner *state);

#endif
