#include "core/decompose/cells.h"

void cells_free(cells *area) {
    VECTOR_FREE(&area->edges);
}

trigon_status cells_start(trigon_context *context, cells *area, const partition *triangles) {
    const partition_edge *edges = triangles->edges.items;
    area->triangles = triangles;
    area->first_removed = TRIGON_NONE;
    TRY(VECTOR_RESIZE(context, &area->edges, triangles->edges.count));
    for (uint32_t corner = 0; corner < triangles->edges.count; corner++) {
        if (edges[corner].twin != TRIGON_NONE)
            continue;
        for (uint32_t spoke = corner; spoke != TRIGON_NONE; spoke = edges[edges[spoke].previous].twin) {
            directed_line line = {partition_origin(triangles, spoke), partition_target(triangles, spoke)};
            partition_edge half = edges[spoke];
            area->edges.items[spoke] =
                (cell_edge){line, corner, half.next, half.previous, half.twin, TRIGON_NONE};
        }
    }
    return context_spend(context, triangles->edges.count);
}

static void link_edges(cells *area, uint32_t edge, uint32_t next) {
    area->edges.items[edge].next = next;
    area->edges.items[next].previous = edge;
}

static void pair_edges(cells *area, uint32_t edge, uint32_t twin) {
    area->edges.items[edge].twin = twin;
    area->edges.items[twin].twin = edge;
}

/* Room has been reserved. */
static uint32_t add_edge(cells *area, directed_line line, uint32_t corner, uint32_t ray) {
    uint32_t edge = area->first_removed;
    if (edge == TRIGON_NONE)
        edge = (uint32_t)area->edges.count++;
    else
        area->first_removed = area->edges.items[edge].previous;
    area->edges.items[edge] = (cell_edge){line, corner, .twin = TRIGON_NONE, .ray = ray};
    return edge;
}

static void remove_edge(cells *area, uint32_t edge) {
    area->edges.items[edge].next = TRIGON_NONE;
    area->edges.items[edge].previous = area->first_removed;
    area->first_removed = edge;
}

static int turn_between(directed_line one, directed_line other) {
    return cross_sign(one.from, one.to, other.from, other.to);
}

/* The side of a line on which an edge starts. */
static int side_of_start(const cells *area, directed_line line, uint32_t edge) {
    const cell_edge *half = &area->edges.items[edge];
    if (half->corner != TRIGON_NONE)
        return orientation(line.from, line.to, partition_origin(area->triangles, half->corner));
    return crossing_side(line, half->line, area->edges.items[half->previous].line);
}

/* Splits one half-edge, and returns its second part. */
static uint32_t split_edge(cells *area, uint32_t edge) {
    cell_edge whole = area->edges.items[edge];
    uint32_t rest = add_edge(area, whole.line, TRIGON_NONE, whole.ray);
    link_edges(area, rest, whole.next);
    link_edges(area, edge, rest);
    return rest;
}

/* Splits a cell by the two sides of a ray, from the start of one edge to the start of another. Returns the
 * side that leads back. */
static uint32_t split_cell(cells *area, uint32_t from, uint32_t to, directed_line line, uint32_t ray) {
    const cell_edge *edges = area->edges.items;
    uint32_t forth = add_edge(area, line, edges[from].corner, ray);
    uint32_t back = add_edge(area, (directed_line){line.to, line.from}, edges[to].corner, ray);
    link_edges(area, edges[from].previous, forth);
    link_edges(area, edges[to].previous, back);
    link_edges(area, forth, to);
    link_edges(area, back, from);
    return back;
}

/* Removes a stretch of a diagonal if neither end is a corner. Both ends are then on walls, so the joined cell
 * is convex. The two parts of such a wall become one edge, since they have no crossing. */
static void remove_if_loose(cells *area, uint32_t diagonal) {
    const cell_edge *edges = area->edges.items;
    const uint32_t halves[2] = {diagonal, edges[diagonal].twin};
    if (edges[halves[0]].corner != TRIGON_NONE || edges[halves[1]].corner != TRIGON_NONE)
        return;
    for (int i = 0; i < 2; i++) {
        uint32_t before = edges[halves[i]].previous, after = edges[halves[1 - i]].next;
        bool straight = turn_between(edges[before].line, edges[after].line) == 0;
        link_edges(area, before, straight ? edges[after].next : after);
        if (straight)
            remove_edge(area, after);
    }
    remove_edge(area, halves[0]);
    remove_edge(area, halves[1]);
}

/* Makes a ray of a diagonal that lies along it. Returns the side that leads back. */
static uint32_t harden(cells *area, uint32_t diagonal, uint32_t ray) {
    cell_edge *edges = area->edges.items;
    uint32_t back = edges[diagonal].twin;
    edges[diagonal].twin = edges[back].twin = TRIGON_NONE;
    edges[diagonal].ray = edges[back].ray = ray;
    return back;
}

/* Of a cell that a ray enters at the start of an edge, finds the edge that starts right of the ray and ends
 * on it or left of it. Sets *at_vertex if it ends on it. */
static trigon_status find_exit(trigon_context *context, const cells *area, directed_line line, uint32_t *edge,
                               bool *at_vertex) {
    for (size_t work = 8;; work += 2) {
        uint32_t next = area->edges.items[*edge].next;
        int side = side_of_start(area, line, next);
        *at_vertex = side == 0;
        if (side >= 0)
            return context_spend(context, work);
        *edge = next;
    }
}

/* Takes a ray from the start of an edge through one cell after another. Every vertex is on a wall, so the ray
 * ends at any that it meets. */
static trigon_status pass_through(trigon_context *context, cells *area, uint32_t from, directed_line line,
                                  uint32_t *back) {
    uint32_t ray = area->edges.items[from].corner;
    for (bool first = true; from != TRIGON_NONE; first = false) {
        TRY(VECTOR_RESERVE(context, &area->edges, area->edges.count + 4));
        cell_edge *edges = area->edges.items;
        uint32_t exit = from, entry = edges[from].previous, beyond = TRIGON_NONE;
        bool at_vertex = false;
        TRY(find_exit(context, area, line, &exit, &at_vertex));
        uint32_t to = at_vertex ? edges[exit].next : split_edge(area, exit), twin = edges[exit].twin;
        if (!at_vertex && twin != TRIGON_NONE) {
            beyond = split_edge(area, twin);
            pair_edges(area, exit, beyond);
            pair_edges(area, to, twin);
        }
        *back = split_cell(area, from, to, line, ray);
        if (!first) {
            remove_if_loose(area, entry);
            remove_if_loose(area, from);
        }
        from = beyond;
    }
    return TRIGON_OK;
}

trigon_status cells_shoot(trigon_context *context, cells *area, uint32_t wall, directed_line line,
                          uint32_t *back) {
    const cell_edge *edges = area->edges.items;
    uint32_t spoke = wall;
    int turn = 0;
    /* The edge before a spoke leads into the corner, so it turns left of the ray while it lies right of it.
     */
    while ((turn = turn_between(line, edges[edges[spoke].previous].line)) > 0)
        spoke = edges[edges[spoke].previous].twin;
    if (turn == 0)
        *back = harden(area, edges[edges[spoke].previous].twin, edges[wall].corner);
    else
        TRY(pass_through(context, area, spoke, line, back));
    if (area->edges.items[*back].corner == TRIGON_NONE)
        *back = TRIGON_NONE;
    return TRIGON_OK;
}
