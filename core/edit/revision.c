#include "core/edit/revision.h"
#include "core/edit/duplicates.h"
#include "core/edit/lines.h"
#include "core/edit/restore.h"
#include "core/edit/segments.h"
#include "core/exact/coordinates.h"

typedef struct revision_job {
    const mesh_revision *revision;
    revision_report *report;
} revision_job;

/* The group whose duplicates go where a vertex goes, or NULL. */
static const duplicate_group *tied_group(const trigon_mesh *mesh, uint32_t vertex) {
    return mesh->records.items[vertex].flags & (VERTEX_ANCHOR | VERTEX_TIED) ? duplicates_under(mesh, vertex)
                                                                             : NULL;
}

/* The duplicates go only after the listed vertices, since they may be listed too. */
static trigon_status remove_vertices(editor *state, const trigon_edit *edit, revision_report *report) {
    const trigon_mesh *mesh = state->mesh;
    SCOPED index_vector followers = {0};
    for (size_t i = 0; i < edit->remove_count; i++) {
        uint32_t id = edit->remove[i];
        const duplicate_group *group =
            id < mesh->summary.ids ? tied_group(mesh, mesh->vertex_of.items[id]) : NULL;
        TRY(editor_remove(state, id));
        if (group)
            TRY(VECTOR_APPEND(state->context, &followers, mesh->duplicates.items + group->first,
                              group->end - group->first));
    }
    for (size_t i = 0; i < followers.count; i++)
        if (vertex_is_duplicate(mesh, followers.items[i])) {
            TRY(editor_remove(state, live_id(mesh, followers.items[i])));
            report->is_plain = false;
        }
    return TRIGON_OK;
}

/* Moves a vertex that is in use, with the duplicates that are tied to it. */
static trigon_status move_host(editor *state, trigon_placement move, revision_report *report) {
    trigon_mesh *mesh = state->mesh;
    TRY(editor_move(state, move));
    uint32_t host = mesh->vertex_of.items[move.id];
    const duplicate_group *group = tied_group(mesh, host);
    if (!group)
        return TRIGON_OK;
    for (uint32_t at = group->first; at < group->end; at++) {
        uint32_t vertex = mesh->duplicates.items[at];
        if (!vertex_is_duplicate(mesh, vertex))
            continue;
        TRY(live_keep_vertex(state->context, mesh, vertex));
        mesh->net.points.items[vertex] = point_flush(move.at);
        if (!isnan(move.height))
            mesh->records.items[vertex].height = move.height;
        report->is_plain = false;
    }
    mesh->records.items[host].flags |= VERTEX_CARRIED;
    return context_spend(state->context, group->end - group->first);
}

/* It leads its host, unless that has been moved already. It stays a duplicate if the two end up together. */
static trigon_status move_duplicate(editor *state, trigon_placement move, revision_report *report) {
    const trigon_mesh *mesh = state->mesh;
    uint32_t vertex = mesh->vertex_of.items[move.id], host = duplicates_host(mesh, vertex);
    const vertex_record *record = &mesh->records.items[host];
    if (tied_group(mesh, host) && !(record->flags & VERTEX_CARRIED))
        TRY(move_host(state, (trigon_placement){move.at, move.height, record->id}, report));
    TRY(editor_move(state, move));
    if (record->flags & VERTEX_CARRIED && vertex_is_duplicate(mesh, vertex) &&
        fabs(move.height - record->height) > 0)
        warn_of_heights(&report->warnings, &report->pairs, TRIGON_HEIGHT_CONFLICT,
                        mesh_point(&mesh->net, vertex), (trigon_height_pair){record->height, move.height});
    return TRIGON_OK;
}

static trigon_status move_vertices(editor *state, const trigon_edit *edit, revision_report *report) {
    const trigon_mesh *mesh = state->mesh;
    SCOPED VECTOR(trigon_placement) later = {0};
    for (size_t i = 0; i < edit->move_count; i++) {
        trigon_placement move = edit->move[i];
        uint32_t vertex = move.id < mesh->summary.ids ? mesh->vertex_of.items[move.id] : TRIGON_NONE;
        if (vertex != TRIGON_NONE && vertex_is_duplicate(mesh, vertex) &&
            tied_group(mesh, duplicates_host(mesh, vertex)))
            TRY(VECTOR_PUSH(state->context, &later, move));
        else
            TRY(move_host(state, move, report));
    }
    for (size_t i = 0; i < later.count; i++)
        TRY(move_duplicate(state, later.items[i], report));
    return TRIGON_OK;
}

static trigon_status revise(editor *state, const void *data) {
    const mesh_revision *revision = ((const revision_job *)data)->revision;
    revision_report *report = ((const revision_job *)data)->report;
    size_t removals = revision->remove_segment_count, additions = revision->add_segment_count;
    *report = (revision_report){.is_plain = !removals && !additions && !revision->bounds,
                                .failed_segment = SIZE_MAX};
    TRY(editor_find_heights(state, &revision->edit));
    report->first_tag = additions ? segments_next_tag(state->mesh, revision->least_tag) : 0;
    for (size_t i = 0; i < removals; i++) {
        report->failed_segment = i;
        TRY(segments_remove(state, revision->remove_segments + 2 * i));
    }
    report->failed_segment = SIZE_MAX;
    TRY(remove_vertices(state, &revision->edit, report));
    TRY(move_vertices(state, &revision->edit, report));
    TRY(editor_finish_vertices(state, &revision->edit));
    TRY(segments_report_conflicts(state, report));
    for (size_t i = 0; i < additions; i++) {
        report->failed_segment = removals + i;
        TRY(segments_add(state, revision->add_segments + 2 * i, report->first_tag + (uint32_t)i, report));
    }
    report->failed_segment = SIZE_MAX;
    report->is_plain &= state->mesh->log.links.count == 0;
    return revision->bounds ? restore_bounds(state, revision, report) : TRIGON_OK;
}

trigon_status mesh_revise(trigon_context *context, trigon_mesh *mesh, const mesh_revision *revision,
                          trigon_delta *delta, revision_report *report) {
    report->failed_segment = SIZE_MAX;
    return editor_run(context, mesh, revision->edit.move_count, revise, &(revision_job){revision, report},
                      delta);
}

trigon_placement mesh_get_vertex(const trigon_mesh *mesh, uint32_t id) {
    uint32_t vertex = mesh->vertex_of.items[id];
    return (trigon_placement){mesh_point(&mesh->net, vertex), mesh->records.items[vertex].height, id};
}
