/* An edit, step by step, and taking it back. A vertex is refused its place only once all that leave are out,
 * and constraints are laid last, so only the end state can conflict. */
#include "core/edit/delta.h"
#include "core/edit/duplicates.h"
#include "core/edit/editor.h"
#include "core/edit/lines.h"
#include "core/edit/place.h"
#include "core/edit/regions.h"
#include "core/mesh/surface.h"

#include <string.h>

enum {
    MANY_MOVES = 64,
    STRAGGLER_STRIDE = 8,
    CROWDED_DEGREE = 8 /* a mesh's mean is 6 */
};

static void editor_free(editor *state) {
    VECTOR_FREE(&state->departures);
    VECTOR_FREE(&state->arrivals);
    VECTOR_FREE(&state->moves);
    VECTOR_FREE(&state->heights);
}

trigon_status editor_find_vertex(const editor *state, uint32_t id, uint32_t *vertex) {
    const trigon_mesh *mesh = state->mesh;
    if (id >= mesh->summary.ids)
        return LIVE_FAIL(state->context, TRIGON_BAD_ARGUMENT, id,
                         "there is no vertex %u; the ids are under %zu", id, mesh->summary.ids);
    *vertex = mesh->vertex_of.items[id];
    live_prefetch(mesh, *vertex);
    __builtin_prefetch(&mesh->first_stop.items[*vertex]);
    if (mesh->records.items[*vertex].flags & TRIGON_VERTEX_REMOVED)
        return LIVE_FAIL(state->context, TRIGON_CONFLICT, id, "vertex %u has been removed", id);
    TRY(context_spend(state->context, 1));
    return live_keep_vertex(state->context, state->mesh, *vertex);
}

static trigon_status check_placement(const editor *state, trigon_placement placement, uint32_t id) {
    if (!point_in_range(placement.at) || fabs(placement.height) > TRIGON_MAX_MAGNITUDE)
        return coordinates_refuse(state->context, id);
    if (!isnan(placement.height) && !state->mesh->summary.has_heights)
        return LIVE_FAIL(state->context, TRIGON_BAD_ARGUMENT, id,
                         "vertex %u is given a height, but the mesh has none", id);
    return TRIGON_OK;
}

/* With no triangles there is no surface, and the nearest vertex stands for it. */
static trigon_status height_at(const editor *state, trigon_point point, double *height) {
    const trigon_mesh *mesh = state->mesh;
    const triangle_mesh *net = &mesh->net;
    if (!live_is_flat(mesh)) {
        uint32_t near = live_find_near(mesh, point);
        surface_blend blend;
        TRY(surface_find(state->context, net, point, &near, &blend));
        const vertex_record *records = mesh->records.items;
        *height = barycentric_blend(blend.weights, (const double[]){records[blend.corners[0]].height,
                                                                    records[blend.corners[1]].height,
                                                                    records[blend.corners[2]].height});
        return TRIGON_OK;
    }
    double least = INFINITY;
    for (size_t id = 0; id < mesh->summary.ids; id++) {
        uint32_t vertex = mesh->vertex_of.items[id];
        double distance = point_distance_squared(mesh_point(net, vertex), point);
        if (!(mesh->records.items[vertex].flags & VERTEX_IDLE) && distance < least) {
            least = distance;
            *height = mesh->records.items[vertex].height;
        }
    }
    return context_spend(state->context, mesh->summary.ids);
}

/* An empty mesh takes heights, or not, from its first vertex. */
trigon_status editor_find_heights(editor *state, const trigon_edit *edit) {
    trigon_mesh_summary *summary = &state->mesh->summary;
    if (summary->vertices == 0 && edit->insert_count > 0)
        summary->has_heights = !isnan(edit->insert[0].height);
    TRY(mesh_check_size(state->context, summary->ids + edit->insert_count));
    for (size_t i = 0; i < edit->insert_count; i++) {
        uint32_t id = (uint32_t)(summary->ids + i);
        double height = edit->insert[i].height;
        TRY(check_placement(state, edit->insert[i], id));
        if (isnan(height) && summary->has_heights)
            TRY(height_at(state, point_flush(edit->insert[i].at), &height));
        if (isnan(height) && summary->has_heights)
            return LIVE_FAIL(state->context, TRIGON_BAD_ARGUMENT, id,
                             "vertex %u needs a height, since there is no surface to take one from", id);
        TRY(VECTOR_PUSH(state->context, &state->heights, height));
    }
    return TRIGON_OK;
}

trigon_status editor_remove(editor *state, uint32_t id) {
    trigon_mesh *mesh = state->mesh;
    uint32_t vertex = 0;
    TRY(editor_find_vertex(state, id, &vertex));
    if (mesh->records.items[vertex].flags & VERTEX_ANCHOR)
        return LIVE_FAIL(state->context, TRIGON_CONFLICT, id,
                         "vertex %u ends a constraint, and cannot be removed", id);
    mesh->records.items[vertex].flags = TRIGON_VERTEX_REMOVED;
    mesh->summary.vertices--;
    return VECTOR_PUSH(state->context, &state->departures, vertex);
}

trigon_status editor_move(editor *state, trigon_placement move) {
    trigon_mesh *mesh = state->mesh;
    uint32_t vertex = 0;
    TRY(editor_find_vertex(state, move.id, &vertex));
    TRY(check_placement(state, move, move.id));
    TRY(VECTOR_PUSH(state->context, &state->moves, move));
    vertex_record *record = &mesh->records.items[vertex];
    record->height = isnan(move.height) ? record->height : move.height;
    if (record->flags & VERTEX_MOVING || point_equal(point_flush(move.at), mesh_point(&mesh->net, vertex)))
        return TRIGON_OK;
    record->flags = (record->flags & (VERTEX_ANCHOR | VERTEX_TIED | VERTEX_CARRIED)) | VERTEX_MOVING;
    TRY(VECTOR_PUSH(state->context, &state->departures, vertex));
    return VECTOR_PUSH(state->context, &state->arrivals, vertex);
}

/* Sets the positions of the moved vertices, which must be out of the triangulation. */
static void set_moved_points(const editor *state) {
    trigon_mesh *mesh = state->mesh;
    for (size_t i = 0; i < state->moves.count; i++) {
        uint32_t vertex = mesh->vertex_of.items[state->moves.items[i].id];
        if (mesh->records.items[vertex].flags & VERTEX_MOVING &&
            mesh->net.spokes.items[vertex] == TRIGON_NONE)
            mesh->net.points.items[vertex] = point_flush(state->moves.items[i].at);
    }
}

/* Whether the vertices have so many neighbours that they must be facing a dense row. */
static bool are_crowded(const triangle_mesh *net, const index_vector *vertices) {
    size_t edges = 0;
    for (size_t i = 0; i < vertices->count; i++) {
        uint32_t first = net->spokes.items[vertices->items[i]], spoke = first;
        if (first == TRIGON_NONE)
            continue;
        do {
            edges++;
            spoke = mesh_rotate(net, spoke);
        } while (spoke != first);
    }
    return edges > CROWDED_DEGREE * vertices->count;
}

/* Moves most of the vertices while a few stay behind, and leaves only those few as departures. If a whole row
 * were out at once, its last vertices to go and its first to return would each be joined to all of the row
 * that it faces. The stragglers keep the holes small. With no such row they would only be in the way. */
static trigon_status move_most(editor *state) {
    index_vector *departures = &state->departures;
    SCOPED index_vector most = {0};
    size_t stragglers = 0;
    for (size_t i = 0; i < departures->count; i++) {
        uint32_t vertex = departures->items[i];
        if (i % STRAGGLER_STRIDE == 0 && state->mesh->net.spokes.items[vertex] != TRIGON_NONE)
            departures->items[stragglers++] = vertex;
        else
            TRY(VECTOR_PUSH(state->context, &most, vertex));
    }
    departures->count = stragglers;
    TRY(place_take_out(state->context, state->mesh, &most));
    if (!are_crowded(&state->mesh->net, departures))
        return TRIGON_OK;
    set_moved_points(state);
    return place_put_in_early(state->context, state->mesh, &state->arrivals);
}

trigon_status editor_take_out(editor *state) {
    if (state->staggers)
        TRY(move_most(state));
    TRY(place_take_out(state->context, state->mesh, &state->departures));
    state->departures.count = 0;
    set_moved_points(state);
    return TRIGON_OK;
}

trigon_status editor_insert(editor *state, trigon_point at, double height) {
    trigon_mesh *mesh = state->mesh;
    uint32_t id = (uint32_t)mesh->summary.ids; /* new vertices are numbered as their ids are */
    TRY(live_add_vertex(state->context, mesh, point_flush(at), (vertex_record){height, id, 0}));
    TRY(VECTOR_PUSH(state->context, &mesh->vertex_of, id));
    mesh->summary.ids++;
    mesh->summary.vertices++;
    return VECTOR_PUSH(state->context, &state->arrivals, id);
}

trigon_status editor_put_in(editor *state) {
    const trigon_mesh *mesh = state->mesh;
    uint32_t cause = state->arrivals.count      ? state->arrivals.items[0]
                     : mesh->log.vertices.count ? mesh->log.vertices.items[0].vertex
                                                : 0;
    TRY(place_settle(state->context, state->mesh, &state->arrivals, cause));
    state->arrivals.count = 0;
    return TRIGON_OK;
}

trigon_status editor_finish_vertices(editor *state, const trigon_edit *edit) {
    TRY(editor_take_out(state));
    TRY(duplicates_wake(state->context, state->mesh, &state->arrivals));
    for (size_t i = 0; i < state->heights.count; i++)
        TRY(editor_insert(state, edit->insert[i].at, state->heights.items[i]));
    return editor_put_in(state);
}

typedef struct edit_job {
    trigon_status (*steps)(editor *state, const void *data);
    const void *data;
} edit_job;

static trigon_status apply(trigon_context *context, trigon_mesh *mesh, edit_job job, bool staggers,
                           trigon_delta *delta) {
    SCOPED_BY(editor_free) editor state = {.context = context, .mesh = mesh, .staggers = staggers};
    delta->first_inserted = (uint32_t)mesh->summary.ids;
    TRY(job.steps(&state, job.data));
    TRY(regions_label(context, mesh));
    for (size_t i = 0; i < mesh->log.vertices.count; i++)
        mesh->records.items[mesh->log.vertices.items[i].vertex].flags &= VERTEX_PUBLIC | VERTEX_ANCHOR;
    TRY(delta_write(context, mesh, delta));
    mesh->summary.triangles += delta->added_count - delta->removed_count;
    return TRIGON_OK;
}

static trigon_status apply_or_undo(trigon_context *context, trigon_mesh *mesh, edit_job job, bool staggers,
                                   trigon_delta *delta) {
    edit_log *log = &mesh->log;
    *delta = (trigon_delta){0};
    log->is_open = false;
    TRY(journal_start(context, &log->triangles, &mesh->net));
    log->vertices.count = log->stops.count = log->links.count = log->hosts.count = 0;
    mesh->lifted.count = mesh->laid_count = 0;
    log->line_count = (uint32_t)mesh->lines.count;
    log->last_line = mesh->last_line;
    log->summary = mesh->summary;
    log->is_open = true;
    trigon_status status = apply(context, mesh, job, staggers, delta);
    /* Without memory for new hints, the old ones still serve. */
    trigon_error earlier = context->error;
    if (status == TRIGON_OK && mesh->hints.changes_left == 0 &&
        hints_build(context, &mesh->net, &mesh->hints) != TRIGON_OK)
        context->error = earlier;
    if (status != TRIGON_OK) {
        trigon_mesh_undo(mesh);
        trigon_delta_free(delta);
    }
    return status;
}

/* The triangulation does not depend on the order of the steps, but which of several conflicts is named does.
 */
trigon_status editor_run(trigon_context *context, trigon_mesh *mesh, size_t move_count,
                         trigon_status (*steps)(editor *state, const void *data), const void *data,
                         trigon_delta *delta) {
    bool staggers = move_count >= MANY_MOVES;
    edit_job job = {steps, data};
    trigon_status status = apply_or_undo(context, mesh, job, staggers, delta);
    return staggers && status == TRIGON_CONFLICT ? apply_or_undo(context, mesh, job, false, delta) : status;
}

static trigon_status edit_vertices(editor *state, const void *data) {
    const trigon_edit *edit = data;
    TRY(editor_find_heights(state, edit));
    for (size_t i = 0; i < edit->remove_count; i++)
        TRY(editor_remove(state, edit->remove[i]));
    for (size_t i = 0; i < edit->move_count; i++)
        TRY(editor_move(state, edit->move[i]));
    return editor_finish_vertices(state, edit);
}

trigon_status trigon_mesh_edit(trigon_context *context, trigon_mesh *mesh, const trigon_edit *edit,
                               trigon_delta *delta) {
    return editor_run(context, mesh, edit->move_count, edit_vertices, edit, delta);
}

void trigon_mesh_undo(trigon_mesh *mesh) {
    edit_log *log = &mesh->log;
    triangle_mesh *net = &mesh->net;
    if (!log->is_open)
        return;
    log->is_open = false;
    lines_undo(mesh);
    while (log->hosts.count > 0) {
        uint32_t host = log->hosts.items[--log->hosts.count];
        duplicates_group_of(mesh, host)->host = host;
    }
    mesh->summary = log->summary;
    net->points.count = net->spokes.count = mesh->records.count = mesh->summary.ids;
    mesh->vertex_of.count = mesh->first_stop.count = mesh->summary.ids;
    while (log->vertices.count > 0) {
        kept_vertex kept = log->vertices.items[--log->vertices.count];
        net->points.items[kept.vertex] = kept.at;
        mesh->records.items[kept.vertex] = kept.record;
        if (kept.was_unused)
            net->spokes.items[kept.vertex] = TRIGON_NONE;
    }
    if (log->triangles.slot_count == 0)
        memset(net->spokes.items, 0xFF, net->spokes.count * sizeof *net->spokes.items);
    journal_restore(&log->triangles, net);
}
