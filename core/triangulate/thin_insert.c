/* Garland and Heckbert's greedy insertion: the point that is furthest from the surface goes in next.
 *
 * On a regular pattern, such as furrows, the furthest point can be at the edge of its triangle every time,
 * and the work is then quadratic. Past a budget, points that are too far therefore go in a pseudo-random
 * order, for which the expected time is n log n. */
#include "core/base/heap.h"
#include "core/mesh/cavity.h"
#include "core/triangulate/thinner.h"

/* The budget, in points measured, is this many times n log2 n. */
#define GREEDY_BUDGET 3

/* The point of a triangle that is to go in first. */
typedef struct {
    double urgency; /* 0 if none is too far */
    uint32_t vertex;
    bool is_queued;
} triangle_choice;

typedef struct {
    thinner *state;
    VECTOR(triangle_choice) choices; /* by slot */
    min_heap queue;                  /* of slots; an entry is stale if its key is not the slot's urgency */
    index_vector changed;
    double budget;
} inserter;

static void inserter_free(inserter *work) {
    VECTOR_FREE(&work->choices);
    VECTOR_FREE(&work->queue);
    VECTOR_FREE(&work->changed);
}

/* Above 0, and all but independent of the vertex's place. */
static double random_urgency(uint32_t vertex) {
    uint64_t bits = (vertex + 1ULL) * 0x9E3779B97F4A7C15U;
    return (double)((bits ^ bits >> 32) * 0x9E3779B97F4A7C15U >> 32) + 1;
}

/* Lists points under their triangles, and queues each triangle whose choice changes. */
static trigon_status distribute(inserter *work, const index_vector *vertices, uint32_t near) {
    thinner *state = work->state;
    TRY(VECTOR_RESERVE(state->context, &work->choices, state->mesh.triangles.count));
    while (work->choices.count < state->mesh.triangles.count)
        work->choices.items[work->choices.count++] = (triangle_choice){0};
    work->changed.count = 0;
    for (size_t i = 0; i < vertices->count; i++) {
        uint32_t vertex = vertices->items[i];
        double error = 0;
        if (state->mesh.spokes.items[vertex] != TRIGON_NONE)
            continue;
        TRY(thinner_measure(state, vertex, &near, &error));
        thinner_list(state, vertex, edge_triangle(near));
        triangle_choice *choice = &work->choices.items[edge_triangle(near)];
        double urgency = work->budget > 0 ? error : random_urgency(vertex);
        if (error <= state->max_error || urgency <= choice->urgency)
            continue;
        if (choice->is_queued || choice->urgency == 0)
            TRY(VECTOR_PUSH(state->context, &work->changed, edge_triangle(near)));
        *choice = (triangle_choice){urgency, vertex, false};
    }
    work->budget -= (double)vertices->count;
    for (size_t i = 0; i < work->changed.count; i++) {
        triangle_choice *choice = &work->choices.items[work->changed.items[i]];
        choice->is_queued = true;
        TRY(heap_push(state->context, &work->queue, (heap_entry){-choice->urgency, work->changed.items[i]}));
    }
    return TRIGON_OK;
}

static trigon_status insert(inserter *work, uint32_t slot, index_vector *loose) {
    thinner *state = work->state;
    triangle_mesh *mesh = &state->mesh;
    uint32_t vertex = work->choices.items[slot].vertex;
    mesh_place place = mesh_walk(mesh, edge_of(slot, 0), mesh_point(mesh, vertex));
    TRY(cavity_find(state->context, mesh, mesh_point(mesh, vertex), place, false));
    loose->count = 0;
    for (size_t i = 0; i < mesh->doomed.count; i++) {
        uint32_t doomed = mesh->doomed.items[i];
        TRY(thinner_gather(state, doomed, loose));
        state->first[doomed] = TRIGON_NONE;
        work->choices.items[doomed] = (triangle_choice){0};
    }
    TRY(cavity_fill(state->context, mesh, vertex, place));
    TRY(VECTOR_PUSH(state->context, &state->inserted, vertex));
    return distribute(work, loose, mesh->spokes.items[vertex]);
}

trigon_status thinner_insert(thinner *state, index_vector *candidates) {
    double count = (double)candidates->count;
    SCOPED_BY(inserter_free)
    inserter work = {.state = state, .budget = GREEDY_BUDGET * (count + 1000) * ilogb(count + 1000)};
    TRY(distribute(&work, candidates, edge_of(thinner_first_slot(&state->mesh), 0)));
    while (work.queue.count > 0) {
        heap_entry entry = heap_pop(&work.queue);
        if (work.choices.items[entry.item].urgency == -entry.key)
            TRY(insert(&work, (uint32_t)entry.item, candidates));
    }
    return TRIGON_OK;
}
