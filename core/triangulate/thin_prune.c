/* A point that was inserted early is often made needless by later ones. Each is removed on trial, and put
 * back if some point is then too far from the surface. */
#include "core/mesh/journal.h"
#include "core/mesh/removal.h"
#include "core/triangulate/thinner.h"

typedef enum {
    VERTEX_FIXED,
    VERTEX_WAITING,
    VERTEX_NEEDED /* until a neighbour goes */
} vertex_standing;

typedef struct {
    thinner *state;
    mesh_journal journal;
    uint8_t *standings;
    index_vector star, neighbours; /* of the vertex on trial: slots and vertices */
    index_vector loose, homes;     /* the points that it leaves out, and their new slots */
} pruner;

static void pruner_free(pruner *work) {
    work->state->mesh.journal = NULL;
    VECTOR_FREE(&work->journal.kept);
    VECTOR_FREE(&work->journal.is_kept);
    trigon_memory_free(work->standings);
    VECTOR_FREE(&work->star);
    VECTOR_FREE(&work->neighbours);
    VECTOR_FREE(&work->loose);
    VECTOR_FREE(&work->homes);
}

static trigon_status list_star(pruner *work, uint32_t vertex) {
    const triangle_mesh *mesh = &work->state->mesh;
    uint32_t first = mesh->spokes.items[vertex], spoke = first;
    work->star.count = work->neighbours.count = 0;
    do {
        TRY(VECTOR_PUSH(work->state->context, &work->star, edge_triangle(spoke)));
        if (mesh_target(mesh, spoke) != MESH_GHOST)
            TRY(VECTOR_PUSH(work->state->context, &work->neighbours, mesh_target(mesh, spoke)));
        spoke = mesh_rotate(mesh, spoke);
    } while (spoke != first);
    return TRIGON_OK;
}

/* Measures the removed vertex first, since it is the likeliest to be too far. */
static trigon_status check_hole(pruner *work, uint32_t vertex, bool *fits) {
    thinner *state = work->state;
    uint32_t near = state->mesh.spokes.items[work->neighbours.items[0]];
    work->loose.count = work->homes.count = 0;
    TRY(VECTOR_PUSH(state->context, &work->loose, vertex));
    *fits = true;
    for (size_t i = 0, gathered = 0; *fits && i < work->loose.count; i++) {
        double error = 0;
        TRY(thinner_measure(state, work->loose.items[i], &near, &error));
        TRY(VECTOR_PUSH(state->context, &work->homes, edge_triangle(near)));
        *fits = error <= state->max_error;
        while (*fits && i + 1 == work->loose.count && gathered < work->star.count)
            TRY(thinner_gather(state, work->star.items[gathered++], &work->loose));
    }
    return TRIGON_OK;
}

/* The neighbours of a vertex that goes are added to `again`. */
static trigon_status try_removal(pruner *work, uint32_t vertex, index_vector *again) {
    thinner *state = work->state;
    bool fits = false;
    work->standings[vertex] = VERTEX_NEEDED;
    TRY(list_star(work, vertex));
    TRY(journal_start(state->context, &work->journal, &state->mesh));
    TRY(mesh_remove_vertex(state->context, &state->mesh, vertex));
    TRY(check_hole(work, vertex, &fits));
    if (!fits) {
        journal_restore(&work->journal, &state->mesh);
        return TRIGON_OK;
    }
    for (size_t i = 0; i < work->star.count; i++)
        state->first[work->star.items[i]] = TRIGON_NONE;
    for (size_t i = 0; i < work->loose.count; i++)
        thinner_list(state, work->loose.items[i], work->homes.items[i]);
    for (size_t i = 0; i < work->neighbours.count; i++) {
        uint32_t neighbour = work->neighbours.items[i];
        if (work->standings[neighbour] != VERTEX_NEEDED)
            continue;
        work->standings[neighbour] = VERTEX_WAITING;
        TRY(VECTOR_PUSH(state->context, again, neighbour));
    }
    return TRIGON_OK;
}

trigon_status thinner_prune(thinner *state) {
    SCOPED_BY(pruner_free) pruner work = {.state = state};
    index_vector *waiting = &state->inserted;
    TRY(ALLOCATE_ZEROED(state->context, &work.standings, state->mesh.points.count));
    /* Vertices are numbered for locality. */
    index_vector_sort(waiting);
    for (size_t i = 0; i < waiting->count; i++)
        work.standings[waiting->items[i]] = VERTEX_WAITING;
    for (size_t i = 0; i < waiting->count; i++)
        TRY(try_removal(&work, waiting->items[i], waiting));
    return TRIGON_OK;
}
