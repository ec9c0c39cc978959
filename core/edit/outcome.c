#include "core/edit/outcome.h"
#include "core/edit/duplicates.h"
#include "core/edit/editor.h"
#include "core/edit/lines.h"
#include "core/exact/coordinates.h"

void outcome_free(edit_outcome *outcome) {
    VECTOR_FREE(&outcome->vertices);
    VECTOR_FREE(&outcome->lines);
}

static trigon_status read_vertices(trigon_context *context, const trigon_mesh *mesh, edit_outcome *outcome) {
    SCOPED index_vector ids = {0};
    for (size_t i = 0; i < mesh->log.vertices.count; i++)
        TRY(VECTOR_PUSH(context, &ids, mesh->log.vertices.items[i].record.id));
    for (size_t id = mesh->log.summary.ids; id < mesh->summary.ids; id++)
        TRY(VECTOR_PUSH(context, &ids, (uint32_t)id));
    index_vector_make_set(&ids);
    for (size_t i = 0; i < ids.count; i++) {
        uint32_t vertex = mesh->vertex_of.items[ids.items[i]];
        vertex_record record = mesh->records.items[vertex];
        uint32_t flags = (record.flags & VERTEX_PUBLIC) | (duplicates_under(mesh, vertex) ? OUTCOME_HOST : 0);
        TRY(VECTOR_PUSH(context, &outcome->vertices,
                        (vertex_outcome){mesh_point(&mesh->net, vertex), record.height, record.id, flags}));
    }
    return context_spend(context, ids.count);
}

/* Lists the new constraints that are still there, from one on up to the next old one in order. */
static trigon_status read_run(trigon_context *context, const trigon_mesh *mesh, uint32_t line,
                              line_action action, edit_outcome *outcome) {
    for (; line != TRIGON_NONE && line >= mesh->log.line_count; line = mesh->links.items[line].next)
        if (!mesh->links.items[line].is_dropped)
            TRY(VECTOR_PUSH(context, &outcome->lines, (line_outcome){lines_get(mesh, line), action}));
    return TRIGON_OK;
}

/* A new constraint follows one that was dropped, or the last. */
static trigon_status read_lines(trigon_context *context, const trigon_mesh *mesh, edit_outcome *outcome) {
    const edit_log *log = &mesh->log;
    SCOPED index_vector dropped = {0};
    for (size_t i = 0; i < log->links.count; i++) {
        kept_link kept = log->links.items[i];
        if (kept.line < log->line_count && !kept.link.is_dropped && mesh->links.items[kept.line].is_dropped)
            TRY(VECTOR_PUSH(context, &dropped, kept.line));
    }
    index_vector_make_set(&dropped);
    for (size_t i = 0; i < dropped.count; i++) {
        uint32_t line = dropped.items[i];
        TRY(VECTOR_PUSH(context, &outcome->lines, (line_outcome){lines_get(mesh, line), LINE_DROP}));
        if (line != log->last_line)
            TRY(read_run(context, mesh, mesh->links.items[line].next, LINE_FOLLOW, outcome));
    }
    uint32_t appended = log->line_count ? mesh->links.items[log->last_line].next : lines_first(mesh);
    return read_run(context, mesh, appended, LINE_APPEND, outcome);
}

trigon_status outcome_read(trigon_context *context, const trigon_mesh *mesh, edit_outcome *outcome) {
    TRY(read_vertices(context, mesh, outcome));
    return read_lines(context, mesh, outcome);
}

static trigon_status refuse(const editor *state) {
    return CONTEXT_FAIL(state->context, TRIGON_BAD_ARGUMENT, "the edit does not fit this mesh");
}

/* Turns a constraint's ids into vertices, which must be two that are in use. */
static trigon_status find_ends(const editor *state, trigon_constraint *line) {
    const trigon_mesh *mesh = state->mesh;
    if (line->from >= mesh->summary.ids || line->to >= mesh->summary.ids || line->from == line->to)
        return refuse(state);
    line->from = mesh->vertex_of.items[line->from];
    line->to = mesh->vertex_of.items[line->to];
    bool is_idle =
        (mesh->records.items[line->from].flags | mesh->records.items[line->to].flags) & VERTEX_IDLE;
    return is_idle || (line_is_border(line) && !mesh->has_regions) ? refuse(state) : TRIGON_OK;
}

/* Appends the number of each that it drops. */
static trigon_status drop_lines(editor *state, const edit_outcome *outcome, index_vector *dropped) {
    trigon_mesh *mesh = state->mesh;
    SCOPED index_vector lines = {0};
    for (size_t i = 0; i < outcome->lines.count; i++) {
        trigon_constraint wanted = outcome->lines.items[i].line;
        if (outcome->lines.items[i].action != LINE_DROP)
            continue;
        TRY(find_ends(state, &wanted));
        TRY(lines_list_at(state->context, mesh, wanted.from, &lines));
        size_t at = 0;
        while (at < lines.count && memcmp(&mesh->lines.items[lines.items[at]], &wanted, sizeof wanted) != 0)
            at++;
        if (at == lines.count)
            return refuse(state);
        TRY(VECTOR_PUSH(state->context, dropped, lines.items[at]));
        TRY(lines_drop(state->context, mesh, lines.items[at]));
        /* Listed as lifted and back, so that the regions on its sides are looked at again. */
        TRY(VECTOR_PUSH(state->context, &mesh->lifted, (lifted_line){lines.items[at], wanted.from}));
        mesh->laid_count++;
        TRY(lines_release_end(state->context, mesh, wanted.from));
        TRY(lines_release_end(state->context, mesh, wanted.to));
    }
    return TRIGON_OK;
}

static trigon_status change_vertex(editor *state, vertex_outcome given) {
    trigon_mesh *mesh = state->mesh;
    if (given.flags & TRIGON_VERTEX_REMOVED)
        return editor_remove(state, given.id);
    uint32_t vertex = 0;
    TRY(editor_find_vertex(state, given.id, &vertex));
    vertex_record *record = &mesh->records.items[vertex];
    if (vertex_is_duplicate(mesh, vertex)) {
        mesh->net.points.items[vertex] = point_flush(given.at);
        if (!(given.flags & TRIGON_VERTEX_DUPLICATE))
            TRY(VECTOR_PUSH(state->context, &state->arrivals, vertex));
    } else if (given.flags & TRIGON_VERTEX_DUPLICATE) {
        return refuse(state);
    } else {
        if ((given.flags ^ record->flags) & TRIGON_VERTEX_FRINGE)
            TRY(live_keep_star(state->context, mesh, vertex));
        TRY(editor_move(state, (trigon_placement){given.at, NAN, given.id}));
    }
    record->height = given.height;
    record->flags = (uint8_t)((record->flags & ~(unsigned)VERTEX_PUBLIC) | (given.flags & VERTEX_PUBLIC));
    bool is_host = given.flags & OUTCOME_HOST && duplicates_group_of(mesh, vertex);
    return is_host ? duplicates_set_host(state->context, mesh, vertex) : TRIGON_OK;
}

static trigon_status change_vertices(editor *state, const edit_outcome *outcome) {
    trigon_mesh *mesh = state->mesh;
    const vertex_outcome *given = outcome->vertices.items;
    size_t count = outcome->vertices.count, i = 0;
    if (mesh->summary.vertices == 0 && count > 0)
        mesh->summary.has_heights = !isnan(given->height);
    for (size_t j = 0; j < count; j++)
        if (!point_in_range(given[j].at) || (j > 0 && given[j].id <= given[j - 1].id) ||
            !(mesh->summary.has_heights ? isfinite(given[j].height) : isnan(given[j].height)))
            return refuse(state);
    for (; i < count && given[i].id < mesh->summary.ids; i++)
        TRY(change_vertex(state, given[i]));
    TRY(editor_take_out(state));
    for (; i < count; i++) {
        if (given[i].id != mesh->summary.ids || given[i].flags & VERTEX_IDLE)
            return refuse(state);
        TRY(editor_insert(state, given[i].at, given[i].height));
        mesh->records.items[given[i].id].flags = given[i].flags & VERTEX_PUBLIC;
    }
    return TRIGON_OK;
}

static trigon_status add_lines(editor *state, const edit_outcome *outcome, const index_vector *dropped) {
    uint32_t before = TRIGON_NONE;
    for (size_t i = 0, drops = 0; i < outcome->lines.count; i++) {
        line_outcome given = outcome->lines.items[i];
        if (given.action == LINE_DROP && drops < dropped->count) {
            before = dropped->items[drops++];
            continue;
        }
        TRY(find_ends(state, &given.line));
        TRY(lines_add(state->context, state->mesh, given.line,
                      given.action == LINE_FOLLOW ? before : TRIGON_NONE));
        before = (uint32_t)state->mesh->lines.count - 1;
    }
    return TRIGON_OK;
}

/* Each duplicate must still lie under a vertex in use of lower id. */
static trigon_status check_groups(const editor *state) {
    const trigon_mesh *mesh = state->mesh;
    SCOPED index_vector groups = {0};
    for (size_t i = 0; i < mesh->log.vertices.count; i++)
        if (duplicates_group_of(mesh, mesh->log.vertices.items[i].vertex))
            TRY(VECTOR_PUSH(state->context, &groups,
                            mesh->group_of.items[mesh->log.vertices.items[i].vertex]));
    index_vector_make_set(&groups);
    for (size_t i = 0; i < groups.count; i++) {
        duplicate_group group = mesh->groups.items[groups.items[i]];
        for (uint32_t at = group.first; at < group.end; at++) {
            uint32_t vertex = mesh->duplicates.items[at];
            if (vertex_is_duplicate(mesh, vertex) &&
                (mesh->records.items[group.host].flags & VERTEX_IDLE ||
                 live_id(mesh, group.host) > live_id(mesh, vertex) ||
                 !point_equal(mesh_point(&mesh->net, group.host), mesh_point(&mesh->net, vertex))))
                return refuse(state);
        }
    }
    return TRIGON_OK;
}

static trigon_status apply(editor *state, const void *outcome) {
    SCOPED index_vector dropped = {0};
    TRY(drop_lines(state, outcome, &dropped));
    TRY(change_vertices(state, outcome));
    TRY(check_groups(state));
    TRY(add_lines(state, outcome, &dropped));
    return editor_put_in(state);
}

trigon_status outcome_apply(trigon_context *context, trigon_mesh *mesh, const edit_outcome *outcome) {
    SCOPED_BY(trigon_delta_free) trigon_delta delta = {0};
    return editor_run(context, mesh, outcome->vertices.count, apply, outcome, &delta);
}
