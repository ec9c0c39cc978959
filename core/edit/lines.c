#include "core/edit/lines.h"
#include "core/base/assert.h"
#include "core/edit/duplicates.h"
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
    while (mesh->log.links.count > 0) {
        kept_link kept = mesh->log.links.items[--mesh->log.links.count];
        mesh->links.items[kept.line] = kept.link;
    }
    mesh->lines.count = mesh->links.count = mesh->log.line_count;
    mesh->last_line = mesh->log.last_line;
    while (mesh->log.stops.count > 0) {
        stop_change change = mesh->log.stops.items[--mesh->log.stops.count];
        if (change.added)
            unlink_stop(mesh, change.vertex, change.line);
        else
            link_stop(mesh, change.vertex, change.line);
    }
}

bool vertex_lies_ahead(const triangle_mesh *net, uint32_t from, uint32_t to, uint32_t vertex) {
    if (vertex == to || vertex == MESH_GHOST)
        return vertex == to;
    trigon_point a = mesh_point(net, from), b = mesh_point(net, to), point = mesh_point(net, vertex);
    return open_segment_holds(a, b, point);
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
        if (cursor->far == line->from || vertex_lies_ahead(&mesh->net, line->from, line->to, cursor->far))
            return stop.line;
    }
    return TRIGON_NONE;
}

uint32_t lines_follow(const trigon_mesh *mesh, uint32_t line, uint32_t vertex) {
    const triangle_mesh *net = &mesh->net;
    uint32_t goal = mesh->lines.items[line].to, edge = mesh_find_edge(net, vertex, goal);
    if (edge != TRIGON_NONE)
        return edge;
    for (edge = net->spokes.items[vertex]; !vertex_lies_ahead(net, vertex, goal, mesh_target(net, edge));)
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

static trigon_status take_out(trigon_context *context, trigon_mesh *mesh, uint32_t index) {
    const trigon_constraint *line = &mesh->lines.items[index];
    mesh->net.pending.count = 0;
    for (uint32_t vertex = line->from; vertex != line->to;) {
        uint32_t edge = lines_follow(mesh, index, vertex);
        TRY(loosen(context, mesh, edge, index));
        TRY(drop_stop(context, mesh, vertex, index));
        vertex = mesh_target(&mesh->net, edge);
    }
    TRY(drop_stop(context, mesh, line->to, index));
    return mesh_legalize(context, &mesh->net);
}

static trigon_status keep_link(trigon_context *context, trigon_mesh *mesh, uint32_t line) {
    return mesh->log.is_open
               ? VECTOR_PUSH(context, &mesh->log.links, (kept_link){line, mesh->links.items[line]})
               : TRIGON_OK;
}

static trigon_status make_anchor(trigon_context *context, trigon_mesh *mesh, uint32_t vertex) {
    if (mesh->log.is_open && !(mesh->records.items[vertex].flags & VERTEX_ANCHOR))
        TRY(live_keep_vertex(context, mesh, vertex));
    mesh->records.items[vertex].flags |= VERTEX_ANCHOR;
    return TRIGON_OK;
}

trigon_status lines_add(trigon_context *context, trigon_mesh *mesh, trigon_constraint line, uint32_t before) {
    uint32_t index = (uint32_t)mesh->lines.count;
    before = before == TRIGON_NONE ? mesh->last_line : before;
    TRY(VECTOR_PUSH(context, &mesh->lines, line));
    TRY(VECTOR_PUSH(context, &mesh->links, (line_link){TRIGON_NONE, false}));
    TRY(VECTOR_PUSH(context, &mesh->lifted, (lifted_line){index, line.from}));
    if (index > 0) {
        TRY(keep_link(context, mesh, before));
        mesh->links.items[index].next = mesh->links.items[before].next;
        mesh->links.items[before].next = index;
    }
    if (mesh->links.items[index].next == TRIGON_NONE)
        mesh->last_line = index;
    if (line_is_crease(&line)) {
        mesh->may_have_creases = true;
        return TRIGON_OK;
    }
    TRY(make_anchor(context, mesh, line.from));
    return make_anchor(context, mesh, line.to);
}

trigon_status lines_drop(trigon_context *context, trigon_mesh *mesh, uint32_t line) {
    TRY(keep_link(context, mesh, line));
    mesh->links.items[line].is_dropped = true;
    return live_is_flat(mesh) ? TRIGON_OK : take_out(context, mesh, line);
}

trigon_status lines_drop_creases(trigon_context *context, trigon_mesh *mesh) {
    for (uint32_t line = 0; line < mesh->lines.count; line++)
        if (!mesh->links.items[line].is_dropped && line_is_crease(&mesh->lines.items[line]))
            TRY(lines_drop(context, mesh, line));
    return TRIGON_OK;
}

trigon_status lines_list_at(trigon_context *context, const trigon_mesh *mesh, uint32_t vertex,
                            index_vector *lines) {
    lines->count = 0;
    for (uint32_t stop = mesh->first_stop.items[vertex]; stop != TRIGON_NONE;
         stop = mesh->stops.items[stop].next)
        TRY(VECTOR_PUSH(context, lines, mesh->stops.items[stop].line));
    for (uint32_t line = 0; live_is_flat(mesh) && line < mesh->lines.count; line++)
        if (!mesh->links.items[line].is_dropped &&
            (mesh->lines.items[line].from == vertex || mesh->lines.items[line].to == vertex))
            TRY(VECTOR_PUSH(context, lines, line));
    return context_spend(context, live_is_flat(mesh) ? mesh->lines.count : lines->count);
}

trigon_status lines_release_end(trigon_context *context, trigon_mesh *mesh, uint32_t vertex) {
    SCOPED index_vector lines = {0};
    TRY(lines_list_at(context, mesh, vertex, &lines));
    for (size_t i = 0; i < lines.count; i++) {
        const trigon_constraint *line = &mesh->lines.items[lines.items[i]];
        if (!line_is_crease(line) && (line->from == vertex || line->to == vertex))
            return TRIGON_OK;
    }
    TRY(live_keep_vertex(context, mesh, vertex));
    uint8_t *flags = &mesh->records.items[vertex].flags;
    *flags = (uint8_t)((*flags & ~VERTEX_ANCHOR) | (duplicates_under(mesh, vertex) ? VERTEX_TIED : 0));
    return TRIGON_OK;
}

trigon_status lines_lift_at(trigon_context *context, trigon_mesh *mesh, uint32_t vertex, uint32_t cause) {
    while (mesh->first_stop.items[vertex] != TRIGON_NONE) {
        uint32_t line = mesh->stops.items[mesh->first_stop.items[vertex]].line;
        if (line_is_crease(&mesh->lines.items[line])) {
            TRY(lines_drop(context, mesh, line));
            continue;
        }
        TRY(VECTOR_PUSH(context, &mesh->lifted, (lifted_line){line, cause}));
        TRY(take_out(context, mesh, line));
    }
    return TRIGON_OK;
}

trigon_status lines_divide(trigon_context *context, trigon_mesh *mesh, uint32_t edge, uint32_t vertex) {
    line_cursor cursor = lines_on_edge(mesh, mesh_origin(&mesh->net, edge), mesh_target(&mesh->net, edge));
    for (uint32_t line = 0; (line = lines_next(mesh, &cursor)) != TRIGON_NONE;)
        TRY(add_stop(context, mesh, vertex, line));
    return TRIGON_OK;
}

trigon_status lines_lay_lifted(trigon_context *context, trigon_mesh *mesh) {
    size_t count = mesh->lifted.count - mesh->laid_count;
    if (count == 0)
        return TRIGON_OK;
    const lifted_line *lifted = mesh->lifted.items + mesh->laid_count;
    mesh->laid_count += count;
    SCOPED mesh_segment_vector subsegments = {0};
    SCOPED index_vector blocked = {0};
    TRY(VECTOR_RESIZE(context, &subsegments, count));
    for (uint32_t i = 0; i < subsegments.count; i++) {
        const trigon_constraint *line = &mesh->lines.items[lifted[i].line];
        subsegments.items[i] = (mesh_segment){line->from, line->to, i};
        TRY(add_stop(context, mesh, line->from, lifted[i].line));
    }
    mesh->net.pending.count = 0;
    TRY(mesh_constrain(context, &mesh->net,
                       &(constraint_set){&subsegments, TRIGON_NONE, &blocked, false, 0}));
    if (blocked.count > 0) {
        uint32_t id = live_id(mesh, lifted[subsegments.items[blocked.items[0]].source].cause);
        return LIVE_FAIL(context, TRIGON_CONFLICT, id, "constraints would cross if vertex %u were changed so",
                         id);
    }
    for (size_t i = 0; i < subsegments.count; i++)
        TRY(add_stop(context, mesh, subsegments.items[i].to, lifted[subsegments.items[i].source].line));
    return TRIGON_OK;
}
