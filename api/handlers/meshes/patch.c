/* PATCH /v1/meshes/{name}. */
#include "api/catalog/meshes/bounds.h"
#include "api/catalog/meshes/entries.h"
#include "api/formats/geometry/warnings.h"
#include "api/formats/json/indexes.h"
#include "api/formats/json/writer.h"
#include "api/handlers/export/midside.h"
#include "api/handlers/meshes/edit.h"
#include "api/handlers/meshes/handlers.h"
#include "api/handlers/request/array_writer.h"

/* An edit that has been made, and may yet be taken back. */
typedef struct {
    const mesh_revision *revision;
    const trigon_mesh *mesh;
    trigon_delta delta;
    revision_report report;
} made_edit;

static void made_edit_free(made_edit *made) {
    trigon_delta_free(&made->delta);
}

static trigon_status write_inserted(const void *made, size_t item, text_buffer *out) {
    text_add_integer(out, ((const made_edit *)made)->delta.first_inserted + item);
    return TRIGON_OK;
}

static trigon_status write_tag(const void *made, size_t item, text_buffer *out) {
    text_add_integer(out, ((const made_edit *)made)->report.first_tag + item);
    return TRIGON_OK;
}

static size_t first_added_vertex(const made_edit *made) {
    return made->delta.first_inserted + made->revision->edit.insert_count;
}

static trigon_status write_added_vertex(const void *data, size_t item, text_buffer *out) {
    const made_edit *made = data;
    trigon_placement vertex = mesh_get_vertex(made->mesh, (uint32_t)(first_added_vertex(made) + item));
    json_begin_array(out, NULL);
    json_write_integer(out, NULL, vertex.id);
    json_write_number(out, NULL, vertex.at.x);
    json_write_number(out, NULL, vertex.at.y);
    if (!isnan(vertex.height))
        json_write_number(out, NULL, vertex.height);
    json_end_array(out);
    return TRIGON_OK;
}

static trigon_status send_delta(api_call *call, const edit_request *request, const made_edit *made,
                                const catalog_item *after) {
    const trigon_delta *delta = &made->delta;
    size_t segments = request->revision.add_segment_count;
    SCOPED text_buffer reply = {.context = call->context};
    json_begin_document(&reply);
    TRY(array_write(call, &reply, "inserted", request->revision.edit.insert_count, write_inserted, made));
    if (segments > 0)
        TRY(array_write(call, &reply, "segment_tags", segments, write_tag, made));
    if (segments > 0 || request->refines)
        TRY(array_write(call, &reply, "added_vertices",
                        trigon_mesh_describe(made->mesh).ids - first_added_vertex(made), write_added_vertex,
                        made));
    TRY(array_write(call, &reply, "added", delta->added_count, indexes_write_triple, delta->added));
    if (delta->added_tags) {
        TRY(array_write(call, &reply, "added_tags", delta->added_count, indexes_write_one,
                        delta->added_tags));
    }
    TRY(array_write(call, &reply, "removed", delta->removed_count, indexes_write_triple, delta->removed));
    json_write_word(&reply, "version", after->version);
    if (made->report.warnings.count > 0) {
        warning_list warnings = {.height_pairs = &made->report.pairs};
        warning_list_add_repairs(&warnings, &made->report.warnings);
        warning_list_write(&warnings, &reply);
    }
    json_end_document(&reply);
    call_add_etag(call, after);
    return call_finish(call, MEDIA_JSON, &reply);
}

/* An edit that has been tried on one state of a mesh. */
typedef struct {
    stored_mesh *stored; /* a reference; NULL before the trial */
    storage_position position;
    api_error outcome;
    bool is_empty;
    edit_outcome changes;
    mesh_step step; /* borrows from those, or from the request */
    catalog_item after;
    store_entry entry;
} edit_trial;

static void trial_free(edit_trial *trial) {
    stored_mesh_release(&trial->stored);
    outcome_free(&trial->changes);
    entry_free(&trial->entry);
    *trial = (edit_trial){0};
}

/* All that can fail once the triangles have changed. */
static trigon_status describe(api_call *call, const resource_change *change, const edit_request *request,
                              const made_edit *made, edit_trial *trial) {
    catalog_item *after = &trial->after;
    const char *former = trial->stored->item.version;
    if (made->report.is_plain) {
        trial->step.edit = &request->revision.edit;
        catalog_item_stamp(after, edit_hash(trial->step.edit, former));
    } else {
        TRY(outcome_read(call->context, made->mesh, &trial->changes));
        trial->step.outcome = &trial->changes;
        catalog_item_stamp(after, outcome_hash(&trial->changes, former));
    }
    TRY(send_delta(call, request, made, after));
    stage_timer_enter(API_COMPUTE);
    if (change->storage)
        TRY(mesh_encode_edit(call->context, &trial->step, &trial->entry));
    TRY(change_choose_entry(change, &trial->stored->item, after->version, &trial->entry, &after->stored));
    return context_check(call->context);
}

static circular_arc find_arc(const void *legend, const trigon_constraint *line, trigon_point from,
                             trigon_point to) {
    const curved_side *side = midside_find_arc(legend, line->tag, line->side);
    return side ? midside_arc_between(side, from, to) : (circular_arc){from, to, 0};
}

/* Sets *refines to whether there is anything to restore. */
static trigon_status find_bounds(trigon_context *context, const edit_request *request,
                                 const stored_mesh *stored, revision_bounds *bounds, bool *refines) {
    *refines = request->refines && stored->findings.bounded &&
               (revision_changes_input(&request->revision) || !stored_mesh_is_complete(stored));
    if (*refines && !mesh_bounds_decode(stored->bounds, bounds))
        return REFUSE(context, PROBLEM_UNUSABLE, request->refines_at,
                      "an earlier release stored this mesh without its bounds; PUT it again to use `refine`");
    bounds->find_arc = stored->legend.curved.count ? find_arc : NULL;
    bounds->arcs = &stored->legend;
    return TRIGON_OK;
}

/* With a store the edit is only tried, and then taken back, so that readers neither wait for the store nor
 * see what it may refuse. */
static trigon_status try_edit(api_call *call, const resource_change *change, const edit_request *request,
                              edit_trial *trial) {
    catalog_item *item = NULL;
    TRY(resource_find(call, &meshes_kind, &item));
    stored_mesh *stored = trial->stored = (stored_mesh *)item;
    trial->position = item->stored.position;
    trial->after.stored = item->stored;
    revision_bounds bounds;
    bool refines = false, changes_input = revision_changes_input(&request->revision);
    TRY(find_bounds(call->context, request, stored, &bounds, &refines));
    trial->is_empty = !changes_input && !refines;

    SCOPED_BY(made_edit_free) made_edit made = {.revision = &request->revision, .mesh = stored->mesh};
    SCOPED_LOCK pthread_rwlock_t *lock = NULL;
    TRY(stored_mesh_lock_to_edit(call->context, stored, &lock));
    TRY(edit_request_run(call->context, request, refines ? &bounds : NULL, stored, &made.delta,
                         &made.report));
    if (trial->is_empty)
        return send_delta(call, request, &made, item);
    bool was_edited = stored->edited, was_refined = stored->is_refined, was_canonical = stored->is_canonical;
    trial->step.is_refined = made.report.is_complete && (!changes_input || stored_mesh_is_complete(stored));
    stored->edited = stored->is_canonical = true;
    stored->is_refined = trial->step.is_refined;
    trigon_status status = describe(call, change, request, &made, trial);
    if (status == TRIGON_OK && !change->storage) {
        memcpy(item->version, trial->after.version, sizeof item->version);
        return TRIGON_OK;
    }
    trigon_mesh_undo(stored->mesh);
    stored->edited = was_edited;
    stored->is_canonical = was_canonical;
    stored->is_refined = was_refined;
    return status;
}

static bool trial_is_current(const resource_change *change, const edit_trial *trial) {
    catalog_item *item = catalog_find(change->name_lock.items, change->key.name);
    bool is_current = item && (stored_mesh *)item == trial->stored &&
                      storage_position_equal(item->stored.position, trial->position);
    shared_release((shared_object *)item);
    return is_current;
}

/* The edit is tried before the store is opened, so that writes to other names do not wait for it. It is tried
 * again only if another process has changed the mesh. */
static trigon_status prepare_edit(api_call *call, resource_change *change, const edit_request *request,
                                  edit_trial *trial) {
    trigon_context *context = call->context;
    catalog_conditions conditions = call_conditions(call);
    if (change->storage &&
        catalog_check(&change->name_lock, context, change->exists, conditions) == TRIGON_OK &&
        try_edit(call, change, request, trial) != TRIGON_OK) {
        trial->outcome = api_error_get(context);
        TRY(context_check(context));
    }
    TRY(change_open_store(change));
    TRY(catalog_check(&change->name_lock, context, change->exists, conditions));
    if (trial_is_current(change, trial))
        return trial->outcome.cause.status == TRIGON_OK ? TRIGON_OK : api_error_set(context, &trial->outcome);
    trial_free(trial);
    api_response_free(call->response);
    return try_edit(call, change, request, trial);
}

trigon_status meshes_patch(api_call *call) {
    TRY(context_check(call->context)); /* where a large body queues for a compute thread */
    SCOPED_BY(edit_request_free) edit_request request = {0};
    TRY(edit_request_read(call, &request));
    stage_timer_enter(API_COMPUTE);
    SCOPED_CHANGE resource_change change = {0};
    TRY(change_begin(call->context, call->service, &meshes_kind, call->name, &change));
    SCOPED_BY(trial_free) edit_trial trial = {0};
    TRY(prepare_edit(call, &change, &request, &trial));
    if (!change.storage || trial.is_empty)
        return TRIGON_OK;
    TRY(change_commit(&change, &trial.entry, &trial.after.stored));
    /* A long job gets its compute thread back here. The edit is stored, so it goes on even if cancelled. The
     * mesh has grown to fit already, and the scratch space is not charged, so no limit can stop it. */
    (void)context_check(call->context);
    trigon_context unlimited = {.options = trigon_context_defaults(), .root = &unlimited};
    if (stored_mesh_advance(&unlimited, trial.stored, &trial.step, trial.after.version) != TRIGON_OK)
        return REFUSE(call->context, PROBLEM_OUT_OF_MEMORY, NULL,
                      "the edit is stored, but there is no memory to serve it yet");
    trial.stored->item.stored = trial.after.stored;
    return TRIGON_OK;
}
