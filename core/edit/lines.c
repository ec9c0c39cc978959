#include "core/edit/lines.h"
#include "core/base/assert.h"
#include "core/exact/predicates.h"
#include "core/mesh/constrain.h"
#include "core/mesh/delaunay.h"

/* There is a free cell. */
static void link_stop(trigon_mesh *mesh, uint32_t vertex, uint32_t line) {
    ASSERT(mesh->free_stop != TRIGON_NONE);
    uint32_t cell = mesh->free_stop;
    mesh->free_stop = mesh->stops.items[cell].next;
    mesh->stops.items[cell] = (line_stop){line, mesh->first_stop.items[vertex]};
    mesh->first_stop.items[vertex] = cell;
}

/* Returns the cells passed. */
static size_t unlink_stop(trigon_mesh *mesh, uint32_t vertex, uint32_t line) {
    uint32_t *link = &mesh->first_stop.items[vertex];
    size_t steps = 1;
    for (; mesh->stops.items[*link].line != line; steps++)
        link = &mesh->stops.items[*link].next;
    uint32_t cell = *link;
    *link = mesh->stops.items[cell].next;
    mesh->stops.items[cell].next = mesh->free_stop;
    mesh->free_stop = cell;
    return steps;
}

static trigon_status add_stop(trigon_context *context, trigon_mesh *mesh, uint32_t vertex, uint32_t line) {
    if (mesh->free_stop == TRIGON_NONE) {
        TRY(VECTOR_PUSH(context, &mesh->stops, (line_stop){0, TRIGON_NONE}));
        mesh->free_stop = (uint32_t)mesh->stops.count - 1;
    }
    if (mesh->log.is_open)
        TRY(VECTOR_PUSH(context, &mesh->log.stops, (stop_change){vertex, line, true}));
    link_stop(mesh, vertex, line);
    return TRIGON_OK;
}

static trigon_status drop_stop(trigon_context *context, trigon_mesh *mesh, uint32_t vertex, uint32_t line) {
    TRY(VECTOR_PUSH(context, &mesh->log.stops, (stop_change){vertex, line, false}));
    return context_spend(context, unlink_stop(mesh, vertex, line));
}

void lines_undo(trigon_mesh *mesh) {
    while (mesh->log.stops.count > 0) {
        stop_change change = mesh->log.stops.items[--mesh->log.stops.count];
        if (change.added)
            unlink_stop(mesh, change.vertex, change.line);
        else
            link_stop(mesh, change.vertex, change.line);
    }
}

/* Whether a vertex lies on the stretch from one vertex to another, past the first. */
static bool lies_ahead(const triangle_mesh *net, uint32_t from, uint32_t to, uint32_t vertex) {
    if (vertex == to || vertex == MESH_GHOST)
        return vertex == to;
    trigon_point a = mesh_point(net, from), b = mesh_point(net, to), point = mesh_point(net, vertex);
    return strictly_between(a, b, point) && orientation(a, b, point) == 0;
}

line_cursor lines_on_edge(const trigon_mesh *mesh, uint32_t from, uint32_t to) {
    const uint32_t *firsts = mesh->first_stop.items;
    uint32_t one = firsts[from], other = firsts[to];
    while (one != TRIGON_NONE && other != TRIGON_NONE) {
        one = mesh->stops.items[one].next;
        other = mesh->stops.items[other].next;
    }
    return one == TRIGON_NONE ? (line_cursor){firsts[from], to} : (line_cursor){firsts[to], from};
}

uint32_t lines_next(const trigon_mesh *mesh, line_cursor *cursor) {
    while (cursor->stop != TRIGON_NONE) {
        line_stop stop = mesh->stops.items[cursor->stop];
        const trigon_constraint *line = &mesh->lines.items[stop.line];
        cursor->stop = stop.next;
        if (cursor->far == line->from || lies_ahead(&mesh->net, line->from, line->to, cursor->far))
            return stop.line;
    }
    return TRIGON_NONE;
}

uint32_t lines_follow(const trigon_mesh *mesh, uint32_t line, uint32_t vertex) {
    const triangle_mesh *net = &mesh->net;
    uint32_t goal = mesh->lines.items[line].to, edge = mesh_find_edge(net, vertex, goal);
    if (edge != TRIGON_NONE)
        return edge;
    for (edge = net->spokes.items[vertex]; !lies_ahead(net, vertex, goal, mesh_target(net, edge));)
        edge = mesh_rotate(net, edge);
    return edge;
}

/* Frees an edge, unless some constraint but the given one lies on it. */
static trigon_status loosen(trigon_context *context, trigon_mesh *mesh, uint32_t edge, uint32_t leaving) {
    triangle_mesh *net = &mesh->net;
    /* Kept in any case, so that the regions on its sides are looked at again. */
    TRY(mesh_keep_patch(context, net, (const uint32_t[]){edge_triangle(edge)}, 1, 0));
    line_cursor cursor = lines_on_edge(mesh, mesh_origin(net, edge), mesh_target(net, edge));
    for (uint32_t line = 0; (line = lines_next(mesh, &cursor)) != TRIGON_NONE;)
        if (line != leaving)
            return TRIGON_OK;
    mesh_join(net, edge, mesh_twin(net, edge));
    return VECTOR_PUSH(context, &net->pending, edge);
}

static trigon_status lift(trigon_context *context, trigon_mesh *mesh, lifted_line lifted) {
    TRY(VECTOR_PUSH(context, &mesh->lifted, lifted));
    const trigon_constraint *line = &mesh->lines.items[lifted.line];
    mesh->net.pending.count = 0;
    for (uint32_t vertex = line->from; vertex != line->to;) {
        uint32_t edge = lines_follow(mesh, lifted.line, vertex);
        TRY(loosen(context, mesh, edge, lifted.line));
        TRY(drop_stop(context, mesh, vertex, lifted.line));
        vertex = mesh_target(&mesh->net, edge);
    }
    TRY(drop_stop(context, mesh, line->to, lifted.line));
    return mesh_legalize(context, &mesh->net);
}

trigon_status lines_lift_at(trigon_context *context, trigon_mesh *mesh, uint32_t vertex, uint32_t cause) {
    while (mesh->first_stop.items[vertex] != TRIGON_NONE)
        TRY(lift(context, mesh,
                 (lifted_line){mesh->stops.items[mesh->first_stop.items[vertex]].line, cause}));
    return TRIGON_OK;
}

trigon_status lines_divide(trigon_context *context, trigon_mesh *mesh, uint32_t edge, uint32_t vertex) {
    line_cursor cursor = lines_on_edge(mesh, mesh_origin(&mesh->net, edge), mesh_target(&mesh->net, edge));
    for (uint32_t line = 0; (line = lines_next(mesh, &cursor)) != TRIGON_NONE;)
        TRY(add_stop(context, mesh, vertex, line));
    return TRIGON_OK;
}

trigon_status lines_lay_lifted(trigon_context *context, trigon_mesh *mesh) {
    if (mesh->lifted.count == 0)
        return TRIGON_OK;
    SCOPED mesh_segment_vector subsegments = {0};
    SCOPED index_vector blocked = {0};
    TRY(VECTOR_RESIZE(context, &subsegments, mesh->lifted.count));
    for (uint32_t i = 0; i < subsegments.count; i++) {
        const trigon_constraint *line = &mesh->lines.items[mesh->lifted.items[i].line];
        subsegments.items[i] = (mesh_segment){line->from, line->to, i};
        TRY(add_stop(context, mesh, line->from, mesh->lifted.items[i].line));
    }
    mesh->net.pending.count = 0;
    TRY(mesh_constrain(context, &mesh->net,
                       &(constraint_set){&subsegments, TRIGON_NONE, &blocked, false, 0}));
    if (blocked.count > 0) {
        uint32_t id = live_id(mesh, mesh->lifted.items[subsegments.items[blocked.items[0]].source].cause);
        return LIVE_FAIL(context, TRIGON_CONFLICT, id, "constraints would cross if vertex %u were changed so",
                         id);
    }
    for (size_t i = 0; i < subsegments.count; i++)
        TRY(add_stop(context, mesh, subsegments.items[i].to,
                     mesh->lifted.items[subsegments.items[i].source].line));
    return TRIGON_OK;
}
