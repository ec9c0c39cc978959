#include "core/mesh/constrain.h"
#include "core/base/assert.h"
#include "core/exact/predicates.h"
#include "core/mesh/delaunay.h"
#include "core/mesh/journal.h"
#include "core/mesh/rounds.h"

/* The triangles that a segment passes through, and the half-edges round them on each side. */
typedef struct corridor {
    index_vector triangles, right, left;
} corridor;

static void corridor_free(corridor *path) {
    VECTOR_FREE(&path->triangles);
    VECTOR_FREE(&path->right);
    VECTOR_FREE(&path->left);
}

typedef enum {
    EXIT_NONE,
    EXIT_ALONG,
    EXIT_THROUGH
} exit_kind;

/* Whether the way from a spoke's origin to `goal` runs along the spoke or through its triangle. */
static exit_kind exit_at(const triangle_mesh *mesh, uint32_t spoke, uint32_t goal) {
    uint32_t target = mesh_target(mesh, spoke), apex = mesh_apex(mesh, spoke);
    if (target == goal || target == MESH_GHOST)
        return target == goal ? EXIT_ALONG : EXIT_NONE;
    trigon_point from = mesh_point(mesh, mesh_origin(mesh, spoke)), to = mesh_point(mesh, goal);
    int side = orientation(from, to, mesh_point(mesh, target));
    if (side == 0 && strictly_between(from, to, mesh_point(mesh, target)))
        return EXIT_ALONG;
    if (side < 0 && apex != MESH_GHOST && orientation(from, to, mesh_point(mesh, apex)) > 0)
        return EXIT_THROUGH;
    return EXIT_NONE;
}

/* Finds how the segment leaves one of its ends. It rotates round both ends in step, so the cost is that of
 * the end of lower degree. */
static exit_kind find_exit(const triangle_mesh *mesh, mesh_segment line, uint32_t *spoke, size_t *steps) {
    ASSERT(line.from != line.to);
    uint32_t spokes[2] = {mesh->spokes.items[line.from], mesh->spokes.items[line.to]};
    for (size_t end = 0;; end ^= 1, ++*steps) {
        *spoke = spokes[end];
        exit_kind kind = exit_at(mesh, *spoke, end ? line.from : line.to);
        if (kind != EXIT_NONE)
            return kind;
        spokes[end] = mesh_rotate(mesh, *spoke);
    }
}

/* Follows the way to `goal` up to the next vertex on it. Leaves no triangles if a constraint bars it. */
static trigon_status trace(trigon_context *context, const triangle_mesh *mesh, uint32_t spoke, uint32_t goal,
                           corridor *path) {
    trigon_point from = mesh_point(mesh, mesh_origin(mesh, spoke)), to = mesh_point(mesh, goal);
    path->triangles.count = path->right.count = path->left.count = 0;
    TRY(VECTOR_PUSH(context, &path->triangles, edge_triangle(spoke)));
    TRY(VECTOR_PUSH(context, &path->right, spoke));
    TRY(VECTOR_PUSH(context, &path->left, edge_previous(spoke)));
    for (uint32_t crossed = edge_next(spoke); !mesh_is_constrained(mesh, crossed);) {
        uint32_t entry = mesh_twin(mesh, crossed);
        int side = orientation(from, to, mesh_point(mesh, mesh_apex(mesh, entry)));
        TRY(context_spend(context, 1));
        TRY(VECTOR_PUSH(context, &path->triangles, edge_triangle(entry)));
        if (side <= 0)
            TRY(VECTOR_PUSH(context, &path->right, edge_next(entry)));
        if (side >= 0)
            TRY(VECTOR_PUSH(context, &path->left, edge_previous(entry)));
        if (side == 0)
            return TRIGON_OK;
        crossed = side < 0 ? edge_previous(entry) : edge_next(entry);
    }
    path->triangles.count = 0;
    return TRIGON_OK;
}

/* A wall is a half-edge of the corridor's outline. It is normally given from inside, as an edge of an old
 * triangle. This flag marks one that is given from outside, as an edge of a new triangle. */
#define NEW_WALL 0x80000000U

static uint32_t wall_start(const triangle_mesh *mesh, uint32_t wall) {
    return wall & NEW_WALL ? mesh_target(mesh, wall & ~NEW_WALL) : mesh_origin(mesh, wall);
}

/* The half-edge beyond a wall, with its flags. It must not be read ahead of time: an edge that juts into the
 * corridor is a wall on both sides, and joining the first side changes the link of the second. */
static uint32_t wall_link(const triangle_mesh *mesh, uint32_t wall) {
    return wall & NEW_WALL ? wall & ~NEW_WALL : mesh_link(mesh, wall);
}

/* Triangulates one side of the corridor, whose walls run counter-clockwise, and returns the half-edge along
 * the segment. Every wall is visible from the segment, so each left turn is an ear and can be cut off as it
 * comes. */
static uint32_t fill_side(triangle_mesh *mesh, index_vector *walls, uint32_t label) {
    uint32_t *stack = walls->items;
    size_t depth = 0;
    for (size_t i = 0; i < walls->count; i++) {
        uint32_t wall = walls->items[i], end = mesh_target(mesh, wall);
        for (; depth > 0; depth--) {
            uint32_t start = wall_start(mesh, stack[depth - 1]), turn = wall_start(mesh, wall);
            if (orientation(mesh_point(mesh, start), mesh_point(mesh, turn), mesh_point(mesh, end)) <= 0)
                break;
            uint32_t slot = mesh_take_slot(mesh);
            mesh_set_triangle(mesh, slot, start, turn, end, label);
            mesh_join(mesh, edge_of(slot, 0), wall_link(mesh, stack[depth - 1]));
            mesh_join(mesh, edge_of(slot, 1), wall_link(mesh, wall));
            mesh->pending.items[mesh->pending.count++] = edge_of(slot, 2);
            wall = edge_of(slot, 2) | NEW_WALL;
        }
        stack[depth++] = wall;
    }
    return stack[0] & ~NEW_WALL;
}

/* Retriangulates the corridor, and gives the new edge that leaves its first vertex. */
static trigon_status rebuild(trigon_context *context, triangle_mesh *mesh, corridor *path, uint32_t *edge) {
    TRY(mesh_reserve(context, mesh, path->triangles.count));
    TRY(VECTOR_RESERVE(context, &mesh->pending, path->triangles.count));
    TRY(mesh_keep_patch(context, mesh, path->triangles.items, path->triangles.count, path->triangles.count));
    for (size_t i = 0, j = path->left.count - 1; i < j; i++, j--) {
        uint32_t wall = path->left.items[i];
        path->left.items[i] = path->left.items[j];
        path->left.items[j] = wall;
    }
    uint32_t label = mesh->triangles.items[path->triangles.items[0]].label;
    uint32_t back = fill_side(mesh, &path->right, label);
    *edge = fill_side(mesh, &path->left, label);
    ASSERT(mesh_origin(mesh, *edge) == mesh_target(mesh, back));
    mesh_join(mesh, *edge, back);
    for (size_t i = 0; i < path->triangles.count; i++)
        mesh_release_slot(mesh, path->triangles.items[i]);
    return TRIGON_OK;
}

static trigon_status fasten(trigon_context *context, triangle_mesh *mesh, constraint_set *set, uint32_t edge,
                            uint32_t source) {
    uint32_t link = mesh_link(mesh, edge);
    TRY(mesh_keep_patch(context, mesh, (const uint32_t[]){edge_triangle(edge)}, 1, 0));
    set->overlapped |= mesh_is_constrained(mesh, edge);
    mesh_join(mesh, edge, (link | EDGE_CONSTRAINED) ^ (source >= set->first_odd ? EDGE_ODD : 0));
    return TRIGON_OK;
}

trigon_status mesh_check_cuts(trigon_context *context, size_t cuts) {
    if (cuts > MESH_MAX_CUTS)
        return CONTEXT_FAIL(context, TRIGON_TOO_LARGE, "edges pass through vertices more than %u times",
                            MESH_MAX_CUTS);
    return TRIGON_OK;
}

static trigon_status add_subsegment(trigon_context *context, constraint_set *set, mesh_segment subsegment) {
    TRY(mesh_check_cuts(context, ++set->cuts));
    return VECTOR_PUSH(context, set->segments, subsegment);
}

static trigon_status insert_segment(trigon_context *context, triangle_mesh *mesh, constraint_set *set,
                                    uint32_t index, corridor *path) {
    for (;;) {
        mesh_segment line = set->segments->items[index];
        uint32_t edge = 0;
        size_t steps = 1;
        exit_kind kind = find_exit(mesh, line, &edge, &steps);
        TRY(context_spend(context, steps));
        bool forward = mesh_origin(mesh, edge) == line.from;
        uint32_t goal = forward ? line.to : line.from;
        if (kind == EXIT_THROUGH) {
            TRY(trace(context, mesh, edge, goal, path));
            if (path->triangles.count == 0)
                return VECTOR_PUSH(context, set->blocked, index);
            TRY(rebuild(context, mesh, path, &edge));
        }
        uint32_t reached = mesh_target(mesh, edge);
        TRY(fasten(context, mesh, set, edge, line.source));
        TRY(mesh_legalize(context, mesh));
        if (reached == goal)
            return TRIGON_OK;
        mesh_segment head = {line.from, reached, line.source}, tail = {reached, line.to, line.source};
        TRY(add_subsegment(context, set, forward ? head : tail));
        set->segments->items[index] = forward ? tail : head;
    }
}

/* With no triangles, the vertices are numbered along their line. */
static trigon_status cut_along_line(trigon_context *context, constraint_set *set) {
    set->overlapped = true;
    for (size_t index = 0, count = set->segments->count; index < count; index++) {
        mesh_segment line = set->segments->items[index];
        uint32_t step = line.from < line.to ? 1 : UINT32_MAX;
        for (; line.from + step != line.to; line.from += step)
            TRY(add_subsegment(context, set, (mesh_segment){line.from, line.from + step, line.source}));
        set->segments->items[index] = line;
    }
    return TRIGON_OK;
}

trigon_status mesh_constrain(trigon_context *context, triangle_mesh *mesh, constraint_set *set) {
    if (mesh->triangles.count == 0)
        return cut_along_line(context, set);
    /* Most segments are Delaunay edges already. */
    SCOPED index_vector missing = {0};
    for (uint32_t index = 0; index < set->segments->count; index++) {
        mesh_segment line = set->segments->items[index];
        uint32_t edge = mesh_find_edge(mesh, line.from, line.to);
        TRY(context_spend(context, 4));
        if (edge != TRIGON_NONE)
            TRY(fasten(context, mesh, set, edge, line.source));
        else
            TRY(VECTOR_PUSH(context, &missing, index));
    }
    SCOPED_BY(corridor_free) corridor path = {0};
    size_t next = 0;
    for (rounds order = rounds_start(missing.count); missing.items && rounds_next(&order, &next);)
        TRY(insert_segment(context, mesh, set, missing.items[next], &path));
    return TRIGON_OK;
}
