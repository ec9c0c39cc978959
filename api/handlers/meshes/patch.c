/* PATCH /v1/meshes/{name}. */
#include "api/catalog/meshes/entries.h"
#include "api/formats/json/indexes.h"
#include "api/formats/json/writer.h"
#include "api/handlers/meshes/edit.h"
#include "api/handlers/meshes/handlers.h"
#include "api/handlers/request/array_writer.h"

static trigon_status write_inserted(const void *delta, size_t item, text_buffer *out) {
    text_add_integer(out, ((const trigon_delta *)delta)->first_inserted + item);
    return TRIGON_OK;
}

static trigon_status send_delta(api_call *call, const trigon_edit *edit, const trigon_delta *delta,
                                const catalog_item *after) {
    SCOPED text_buffer reply = {.context = call->context};
    json_begin_document(&reply);
    TRY(array_write(call, &reply, "inserted", edit->insert_count, write_inserted, delta));
    TRY(array_write(call, &reply, "added", delta->added_count, indexes_write_triple, delta->added));
    if (delta->added_tags) {
        TRY(array_write(call, &reply, "added_tags", delta->added_count, indexes_write_one,
                        delta->added_tags));
    }
    TRY(array_write(call, &reply, "removed", delta->removed_count, indexes_write_triple, delta->removed));
    json_write_word(&reply, "version", after->version);
    json_end_document(&reply);
    call_add_etag(call, after);
    return call_finish(call, MEDIA_JSON, &reply);
}

static bool is_empty(const trigon_edit *edit) {
    return edit->remove_count + edit->move_count + edit->insert_count == 0;
}

static trigon_status send_nothing(api_call *call, stored_mesh *stored) {
    SCOPED_BY(trigon_delta_free) trigon_delta delta = {0};
    SCOPED_LOCK pthread_rwlock_t *lock = NULL;
    TRY(stored_mesh_lock_to_edit(call->context, stored, &lock));
    TRY(trigon_mesh_edit(call->context, stored->mesh, &(trigon_edit){0}, &delta));
    return send_delta(call, &(trigon_edit){0}, &delta, &stored->item);
}

/* An edit that has been tried on one state of a mesh. */
typedef struct {
    stored_mesh *stored; /* a reference; NULL before the trial */
    storage_position position;
    api_error outcome;
    catalog_item after;
    store_entry entry;
} edit_trial;

static void trial_free(edit_trial *trial) {
    stored_mesh_release(&trial->stored);
    entry_free(&trial->entry);
    *trial = (edit_trial){0};
}

/* All that can fail once the triangles have changed. */
static trigon_status describe(api_call *call, const resource_change *change, const trigon_edit *edit,
                              const trigon_delta *delta, edit_trial *trial) {
    catalog_item *after = &trial->after;
    TRY(send_delta(call, edit, delta, after));
    stage_timer_enter(API_COMPUTE);
    if (change->storage)
        TRY(mesh_encode_edit(call->context, edit, &trial->entry));
    TRY(change_choose_entry(change, &trial->stored->item, after->version, &trial->entry, &after->stored));
    return context_check(call->context);
}

/* With a store the edit is only tried, and then taken back, so that readers neither wait for the store nor
 * see what it may refuse. */
static trigon_status try_edit(api_call *call, const resource_change *change, const edit_request *request,
                              edit_trial *trial) {
    catalog_item *item = NULL;
    TRY(resource_find(call, &meshes_kind, &item));
    stored_mesh *stored = trial->stored = (stored_mesh *)item;
    trial->position = item->stored.position;
    const trigon_edit *edit = &request->edit;
    if (is_empty(edit))
        return send_nothing(call, stored);
    trial->after.stored = item->stored;
    catalog_item_stamp(&trial->after, edit_hash(edit, item->version));

    SCOPED_BY(trigon_delta_free) trigon_delta delta = {0};
    SCOPED_LOCK pthread_rwlock_t *lock = NULL;
    TRY(stored_mesh_lock_to_edit(call->context, stored, &lock));
    TRY(edit_request_run(call->context, request, stored->mesh, &delta));
    bool was_edited = stored->edited;
    stored->edited = true;
    trigon_status status = describe(call, change, edit, &delta, trial);
    if (status == TRIGON_OK && !change->storage) {
        memcpy(item->version, trial->after.version, sizeof item->version);
        return TRIGON_OK;
    }
    trigon_mesh_undo(stored->mesh);
    stored->edited = was_edited;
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
    if (!change.storage || is_empty(&request.edit))
        return TRIGON_OK;
    TRY(change_commit(&change, &trial.entry, &trial.after.stored));
    /* A long job gets its compute thread back here. The edit is stored, so it goes on even if cancelled. The
     * mesh has grown to fit already, and the scratch space is not charged, so no limit can stop it. */
    (void)context_check(call->context);
    trigon_context unlimited = {.options = trigon_context_defaults(), .root = &unlimited};
    if (stored_mesh_advance(&unlimited, trial.stored, &request.edit, trial.after.version) != TRIGON_OK)
        return REFUSE(call->context, PROBLEM_OUT_OF_MEMORY, NULL,
                      "the edit is stored, but there is no memory to serve it yet");
    trial.stored->item.stored = trial.after.stored;
    return TRIGON_OK;
}
