/* The hole is filled by ear clipping. Each diagonal is constrained for the moment. They are then released
 * from the last to the first, with Lawson's flips after each, which has the effect of inserting the hole's
 * vertices one by one. */
#include "core/mesh/removal.h"
#include "core/base/assert.h"
#include "core/exact/predicates.h"
#include "core/mesh/delaunay.h"
#include "core/mesh/journal.h"

#define SMALL_HOLE 8 /* edges; a lap at most halves them */

bool mesh_depends_on(const triangle_mesh *mesh, uint32_t vertex) {
    size_t others = (mesh->triangles.count - mesh->free_count) / 2, neighbours = 0;
    uint32_t first = mesh->spokes.items[vertex], spoke = first;
    trigon_point line[2] = {0};
    do {
        uint32_t target = mesh_target(mesh, spoke);
        spoke = mesh_rotate(mesh, spoke);
        if (target == MESH_GHOST)
            continue;
        if (neighbours < 2)
            line[neighbours] = mesh_point(mesh, target);
        else if (orientation(line[0], line[1], mesh_point(mesh, target)) != 0)
            return false;
        neighbours++;
    } while (spoke != first);
    return neighbours == others;
}

/* The hole's edges are mesh->rim, in a ring that shrinks. */
typedef struct hole {
    triangle_mesh *mesh;
    uint32_t *next, *previous, *cuts;
    size_t size, cut_count;
    uint32_t label;
} hole;

static trigon_status open_hole(trigon_context *context, hole *gap, uint32_t vertex) {
    triangle_mesh *mesh = gap->mesh;
    mesh->rim.count = mesh->doomed.count = 0;
    uint32_t first = mesh->spokes.items[vertex], spoke = first;
    do {
        if (triangle_is_real(mesh_face(mesh, spoke)))
            gap->label = mesh_face(mesh, spoke)->label;
        ASSERT(!mesh_is_constrained(mesh, spoke));
        TRY(VECTOR_PUSH(context, &mesh->rim,
                        (cavity_edge){mesh_link(mesh, edge_next(spoke)), mesh_target(mesh, spoke), 0}));
        TRY(VECTOR_PUSH(context, &mesh->doomed, edge_triangle(spoke)));
        spoke = mesh_rotate(mesh, spoke);
    } while (spoke != first);
    size_t size = gap->size = mesh->rim.count;
    TRY(context_spend(context, 4 * size));
    TRY(mesh_keep_patch(context, mesh, mesh->doomed.items, size, 0));
    TRY(VECTOR_RESERVE(context, &mesh->pending, 1));
    TRY(VECTOR_RESERVE(context, &mesh->doomed, 3 * size));
    gap->next = mesh->doomed.items;
    gap->previous = gap->next + size;
    gap->cuts = gap->previous + size;
    for (uint32_t i = 0; i < size; i++) {
        mesh_release_slot(mesh, mesh->doomed.items[i]);
        gap->next[i] = i + 1 < size ? i + 1 : 0;
        gap->previous[i] = (i > 0 ? i : (uint32_t)size) - 1;
    }
    mesh->spokes.items[vertex] = TRIGON_NONE;
    return TRIGON_OK;
}

/* An ear is a left turn that can be cut off with the rest of the hole still star-shaped round the removed
 * vertex. */
static bool is_ear(const hole *gap, uint32_t wall, trigon_point centre) {
    const cavity_edge *rim = gap->mesh->rim.items;
    uint32_t a = rim[wall].origin, b = rim[gap->next[wall]].origin,
             c = rim[gap->next[gap->next[wall]]].origin;
    if ((a | b | c) == MESH_GHOST)
        return false;
    trigon_point from = mesh_point(gap->mesh, a), to = mesh_point(gap->mesh, c);
    return orientation(from, mesh_point(gap->mesh, b), to) > 0 && orientation(from, to, centre) >= 0;
}

/* Makes a triangle on a wall and the next. Its third edge takes their place. */
static void cut_ear(hole *gap, uint32_t wall) {
    triangle_mesh *mesh = gap->mesh;
    cavity_edge *rim = mesh->rim.items;
    uint32_t second = gap->next[wall], third = gap->next[second], slot = mesh_take_slot(mesh);
    uint32_t a = rim[wall].origin, b = rim[second].origin, c = rim[third].origin;
    mesh_set_triangle(mesh, slot, a, b, c, (a | b | c) == MESH_GHOST ? TRIGON_NONE : gap->label);
    mesh_join(mesh, edge_of(slot, 0), rim[wall].outer);
    mesh_join(mesh, edge_of(slot, 1), rim[second].outer);
    if (--gap->size == 2) {
        mesh_join(mesh, edge_of(slot, 2), rim[third].outer);
        return;
    }
    gap->cuts[gap->cut_count++] = edge_of(slot, 2);
    rim[wall].outer = edge_of(slot, 2) | EDGE_CONSTRAINED;
    gap->next[wall] = third;
    gap->previous[third] = wall;
}

/* Cuts off every other ear, lap after lap while there are many. Ears cut in a row would make a fan, which can
 * take the square of its size in flips. Returns a wall that is left. */
static uint32_t cut_alternate_ears(hole *gap, trigon_point centre) {
    uint32_t wall = 0;
    for (size_t before = SIZE_MAX; gap->size > SMALL_HOLE && gap->size + gap->size / 8 < before;) {
        before = gap->size;
        for (size_t passed = 0; passed < before; passed++, wall = gap->next[wall])
            if (is_ear(gap, wall, centre)) {
                cut_ear(gap, wall);
                passed++;
            }
    }
    return wall;
}

/* No flip changes an ear's triangle until its diagonal is released, so the half-edge numbers in `cuts` stay
 * valid. */
static trigon_status release_cuts(trigon_context *context, hole *gap) {
    triangle_mesh *mesh = gap->mesh;
    while (gap->cut_count > 0) {
        uint32_t cut = gap->cuts[--gap->cut_count];
        mesh_join(mesh, cut, mesh_twin(mesh, cut));
        mesh->pending.items[mesh->pending.count++] = cut;
        TRY(mesh_legalize(context, mesh));
    }
    return TRIGON_OK;
}

trigon_status mesh_remove_vertex(trigon_context *context, triangle_mesh *mesh, uint32_t vertex) {
    hole gap = {.mesh = mesh};
    mesh->pending.count = 0;
    TRY(open_hole(context, &gap, vertex));
    uint32_t wall = cut_alternate_ears(&gap, mesh_point(mesh, vertex));
    for (size_t misses = 0; gap.size > 3 && misses < gap.size;) {
        bool cuts = is_ear(&gap, wall, mesh_point(mesh, vertex));
        if (cuts)
            cut_ear(&gap, wall);
        misses = cuts ? 0 : misses + 1;
        wall = cuts ? gap.previous[wall] : gap.next[wall];
    }
    /* Only a vertex on the hull leaves a hole with no ears. The remaining walls become hull edges, so they
     * get ghost triangles. */
    while (gap.size > 3 && mesh->rim.items[wall].origin != MESH_GHOST)
        wall = gap.next[wall];
    while (gap.size > 2)
        cut_ear(&gap, wall);
    return release_cuts(context, &gap);
}
