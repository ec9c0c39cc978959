#include "core/decompose/reoptimise.h"
#include "core/decompose/quick_partition.h"
#include "trigon/decompose.h"

enum {
    /* The most vertices of a local group. Its cost grows faster than its size, and its gain more slowly. */
    LOCAL_VERTICES = 28,
    /* The same where corners are limited, which takes the optimal solver. */
    LIMITED_VERTICES = 18,
    /* The same round a narrow piece, and round a sliver that this has not removed. */
    NARROW_VERTICES = 10,
    SLIVER_VERTICES = 24,
    /* A pass over small groups skips pieces while the solver's work is over this much, and this much more for
     * each half-edge passed. That happens along a fine curve, where every piece is a sliver and costly to
     * solve.
     */
    FREE_WORK = 1 << 22,
    WORK_PER_EDGE = 128
};

/* Flags in the partition's marks. */
enum {
    MEMBER = 1,
    INNER = 2,   /* the group grew across it */
    SETTLED = 4, /* it was inner to some group */
    VISITED = 8
};

void piece_group_free(piece_group *group) {
    VECTOR_FREE(&group->members);
    VECTOR_FREE(&group->cuts);
    VECTOR_FREE(&group->rim);
    VECTOR_FREE(&group->loop);
    optimal_solver_free(&group->solver);
}

/* Adds a half-edge's piece, beginning with that half-edge, if the members then number at most `limit`. */
static bool add_piece(piece_group *group, partition *pieces, uint32_t start, size_t limit) {
    size_t count = group->members.count;
    uint32_t edge = start;
    do {
        if (count == limit)
            return false;
        group->members.items[count++] = edge;
        edge = pieces->edges.items[edge].next;
    } while (edge != start);
    for (; group->members.count < count; group->members.count++)
        pieces->marks.items[group->members.items[group->members.count]] |= MEMBER;
    return true;
}

/* Grows breadth first from a half-edge's piece, across that half-edge first. A piece is entered by one cut
 * only, so the group is a disc even where the area has a hole. Sets *whole if no piece had to be left out. */
static trigon_status grow(trigon_context *context, piece_group *group, partition *pieces, uint32_t seed,
                          size_t max_vertices, bool *whole) {
    TRY(VECTOR_RESERVE(context, &group->members, 3 * max_vertices));
    TRY(VECTOR_RESERVE(context, &group->cuts, max_vertices));
    uint32_t *marks = pieces->marks.items;
    group->members.count = group->cuts.count = 0;
    *whole = add_piece(group, pieces, seed, max_vertices);
    for (size_t i = 0; i < group->members.count; i++) {
        uint32_t edge = group->members.items[i], twin = pieces->edges.items[edge].twin;
        if (twin == TRIGON_NONE || (marks[twin] & MEMBER))
            continue;
        if (add_piece(group, pieces, twin, max_vertices + 2 * group->cuts.count + 2)) {
            marks[edge] = marks[twin] = MEMBER | INNER | SETTLED;
            group->cuts.items[group->cuts.count++] = edge;
        } else {
            *whole = false;
        }
    }
    return context_spend(context, group->members.count);
}

/* Lists the rim and its points, and takes the group's flags off the marks. */
static trigon_status trace_rim(trigon_context *context, piece_group *group, partition *pieces) {
    const partition_edge *edges = pieces->edges.items;
    uint32_t *marks = pieces->marks.items;
    size_t count = group->members.count - 2 * group->cuts.count;
    TRY(VECTOR_RESIZE(context, &group->rim, count));
    TRY(VECTOR_RESIZE(context, &group->solver.polygon, count));
    for (uint32_t i = 0, edge = count ? group->members.items[0] : 0; i < count;
         i++, edge = edges[edge].next) {
        while (marks[edge] & INNER)
            edge = edges[edges[edge].twin].next;
        group->rim.items[i] = edge;
        group->solver.polygon.items[i] = partition_origin(pieces, edge);
    }
    for (size_t i = 0; i < group->members.count; i++)
        marks[group->members.items[i]] &= SETTLED | VISITED;
    return TRIGON_OK;
}

/* Gives the group the half-edges for one more cut. */
static trigon_status add_cut(trigon_context *context, piece_group *group, partition *pieces) {
    uint32_t first = (uint32_t)pieces->edges.count;
    for (uint32_t i = 0; i < 2; i++) {
        TRY(VECTOR_PUSH(context, &pieces->edges, (partition_edge){.twin = first + 1 - i}));
        TRY(VECTOR_PUSH(context, &pieces->marks, SETTLED | VISITED));
    }
    return VECTOR_PUSH(context, &group->cuts, first);
}

/* Replaces the group's cuts by the solver's, innermost first. The new cuts reuse the old half-edges. */
static void replace_cuts(piece_group *group, partition *pieces) {
    partition_edge *edges = pieces->edges.items;
    uint32_t *leaving = group->rim.items; /* the half-edge that leaves each vertex of the uncut rest */
    for (size_t i = 0, before = group->rim.count - 1; i < group->rim.count; before = i++)
        partition_link(pieces, leaving[before], leaving[i]);
    for (size_t i = group->cuts.count; i-- > 0;) {
        uint32_t outer = group->cuts.items[i], inner = edges[outer].twin;
        if (i >= group->solver.cuts.count) {
            edges[outer].origin = edges[inner].origin = TRIGON_NONE;
            continue;
        }
        chord cut = group->solver.cuts.items[i];
        uint32_t first = leaving[cut.from], after = leaving[cut.to];
        edges[outer].origin = edges[first].origin;
        edges[inner].origin = edges[after].origin;
        partition_link(pieces, edges[first].previous, outer);
        partition_link(pieces, edges[after].previous, inner);
        partition_link(pieces, outer, after);
        partition_link(pieces, inner, first);
        leaving[cut.from] = outer;
    }
}

/* Cuts the group again if it can be made to cost less than its pieces and their penalty. With no penalty,
 * widths are not weighed. */
static trigon_status solve(trigon_context *context, piece_group *group, partition *pieces,
                           const piece_rules *rules, size_t penalty) {
    bool found = false;
    size_t cost = (group->cuts.count + 1) * PIECE_COST + penalty;
    if (group->cuts.count > 0)
        TRY(optimal_partition_solve(context, &group->solver, rules, penalty > 0, cost, &found));
    if (!found)
        return TRIGON_OK;
    while (group->cuts.count < group->solver.cuts.count)
        TRY(add_cut(context, group, pieces));
    replace_cuts(group, pieces);
    return TRIGON_OK;
}

static trigon_status solve_quickly(trigon_context *context, piece_group *group, partition *pieces) {
    _Static_assert((int)LOCAL_VERTICES <= (int)QUICK_MAX_VERTICES, "the solver holds a whole group");
    bool found = false;
    if (group->cuts.count > 0)
        TRY(quick_partition_solve(context, &group->solver, group->cuts.count + 1, &found));
    if (found)
        replace_cuts(group, pieces);
    return TRIGON_OK;
}

/* Adds the penalty of a half-edge's piece to *penalty. */
static trigon_status measure(trigon_context *context, piece_group *group, const partition *pieces,
                             const piece_rules *rules, uint32_t start, size_t *penalty) {
    uint32_t edge = start;
    group->loop.count = 0;
    do {
        TRY(VECTOR_PUSH(context, &group->loop, partition_origin(pieces, edge)));
        edge = pieces->edges.items[edge].next;
    } while (edge != start);
    *penalty += width_penalty(&rules->widths, width_of_loop(group->loop.items, group->loop.count));
    return context_spend(context, group->loop.count);
}

/* Marks a half-edge's piece as visited. Returns whether it has yet to be in a group with some neighbour. */
static bool visit_piece(partition *pieces, uint32_t start) {
    uint32_t edge = start;
    bool unsettled = false;
    do {
        unsettled |= pieces->edges.items[edge].twin != TRIGON_NONE && !(pieces->marks.items[edge] & SETTLED);
        pieces->marks.items[edge] |= VISITED;
        edge = pieces->edges.items[edge].next;
    } while (edge != start);
    return unsettled;
}

/* Solves a group round each piece whose penalty is at least `least`, and weighs the widths. */
static trigon_status widen(trigon_context *context, piece_group *group, partition *pieces,
                           const piece_rules *rules, size_t least, size_t max_vertices) {
    TRY(partition_clear_marks(context, pieces));
    group->solver.work = 0;
    for (uint32_t edge = 0; edge < pieces->edges.count; edge++) {
        size_t penalty = 0;
        bool whole = false;
        if (pieces->edges.items[edge].origin == TRIGON_NONE || (pieces->marks.items[edge] & VISITED) ||
            !visit_piece(pieces, edge))
            continue;
        TRY(measure(context, group, pieces, rules, edge, &penalty));
        bool over_budget =
            max_vertices <= SLIVER_VERTICES && group->solver.work > FREE_WORK + (size_t)WORK_PER_EDGE * edge;
        if (penalty < least || over_budget)
            continue;
        TRY(grow(context, group, pieces, edge, max_vertices, &whole));
        TRY(trace_rim(context, group, pieces));
        for (size_t i = 0; i < group->cuts.count; i++)
            TRY(measure(context, group, pieces, rules, pieces->edges.items[group->cuts.items[i]].twin,
                        &penalty));
        TRY(solve(context, group, pieces, rules, penalty));
    }
    return TRIGON_OK;
}

static bool is_unsettled_cut(const partition *pieces, uint32_t edge) {
    partition_edge half = pieces->edges.items[edge];
    return half.origin != TRIGON_NONE && half.twin > edge && half.twin != TRIGON_NONE &&
           !pieces->marks.items[edge];
}

trigon_status reoptimise_locally(trigon_context *context, piece_group *group, partition *pieces,
                                 const piece_rules *rules) {
    TRY(partition_clear_marks(context, pieces));
    for (uint32_t edge = 0; edge < pieces->edges.count; edge++) {
        bool whole = false;
        if (!is_unsettled_cut(pieces, edge))
            continue;
        TRY(grow(context, group, pieces, edge, rules->max_corners ? LIMITED_VERTICES : LOCAL_VERTICES,
                 &whole));
        TRY(trace_rim(context, group, pieces));
        TRY(rules->max_corners ? solve(context, group, pieces, rules, 0)
                               : solve_quickly(context, group, pieces));
    }
    TRY(widen(context, group, pieces, rules, 1, NARROW_VERTICES));
    return widen(context, group, pieces, rules, PIECE_COST, SLIVER_VERTICES);
}

trigon_status reoptimise_wholly(trigon_context *context, piece_group *group, partition *pieces,
                                const piece_rules *rules) {
    TRY(partition_clear_marks(context, pieces));
    for (uint32_t edge = 0; edge < pieces->edges.count; edge++) {
        bool whole = false;
        if (!is_unsettled_cut(pieces, edge))
            continue;
        TRY(grow(context, group, pieces, edge, TRIGON_OPTIMAL_MAX_VERTICES, &whole));
        if (!whole)
            return CONTEXT_FAIL(context, TRIGON_TOO_LARGE,
                                "`optimal` takes polygons of up to %d vertices; use `merge` for larger ones",
                                TRIGON_OPTIMAL_MAX_VERTICES);
        TRY(trace_rim(context, group, pieces));
        for (size_t i = 0; i < group->rim.count; i++)
            if (pieces->edges.items[group->rim.items[i]].twin != TRIGON_NONE)
                return CONTEXT_FAIL(context, TRIGON_UNSUPPORTED,
                                    "`optimal` takes no polygon with a hole; use `merge`");
        TRY(solve(context, group, pieces, rules, 0));
    }
    TRY(widen(context, group, pieces, rules, PIECE_COST, TRIGON_OPTIMAL_MAX_VERTICES));
    return widen(context, group, pieces, rules, 1, SLIVER_VERTICES);
}
