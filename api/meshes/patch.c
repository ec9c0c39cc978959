/* PATCH /v1/meshes/{name}. */
#include "api/json/indexes.h"
#include "api/json/writer.h"
#include "api/meshes/edit.h"
#include "api/meshes/entries.h"
#include "api/meshes/handlers.h"
#include "api/request/listing.h"

static trigon_status write_inserted(const void *delta, size_t item, text_buffer *out) {
    text_add_integer(out, ((const trigon_delta *)delta)->first_inserted + item);
    return TRIGON_OK;
}

static trigon_status send_delta(api_call *call, const trigon_edit *edit, const trigon_delta *delta,
                                const catalog_item *after) {
    SCOPED text_buffer reply = {.context = call->context};
    json_begin_document(&reply);
    TRY(listing_write(call, &reply, "inserted", edit->insert_count, write_inserted, delta));
    TRY(listing_write(call, &reply, "added", delta->added_count, indexes_write_triple, delta->added));
    if (delta->added_tags) {
        TRY(listing_write(call, &reply, "added_tags", delta->added_count, indexes_write_one,
                          delta->added_tags));
    }
    TRY(listing_write(call, &reply, "removed", delta->removed_count, indexes_write_triple, delta->removed));
    json_write_word(&reply, "version", after->version);
    json_end_document(&reply);
    call_add_etag(call, after);
    return call_finish(call, MEDIA_JSON, &reply);
}

static trigon_status send_nothing(api_call *call, stored_mesh *stored) {
    SCOPED_BY(trigon_delta_free) trigon_delta delta = {0};
    SCOPED_LOCK pthread_rwlock_t *lock = stored_mesh_lock_to_edit(stored);
    TRY(trigon_mesh_edit(call->context, stored->mesh, &(trigon_edit){0}, &delta));
    return send_delta(call, &(trigon_edit){0}, &delta, &stored->item);
}

/* All that can fail once the triangles have changed. */
static trigon_status describe(api_call *call, const resource_change *change, stored_mesh *stored,
                              const trigon_edit *edit, const trigon_delta *delta, catalog_item *after,
                              store_entry *entry) {
    TRY(send_delta(call, edit, delta, after));
    meter_enter(API_COMPUTE);
    if (change->storage)
        TRY(mesh_encode_edit(call->context, edit, entry));
    TRY(change_choose_entry(change, &stored->item, after->version, entry, &after->stored));
    return context_check(call->context);
}

/* With a store the edit is only tried, and then taken back, so that readers neither wait for the store nor
 * see what it may refuse. */
static trigon_status try_edit(api_call *call, const resource_change *change, stored_mesh *stored,
                              const edit_request *request, catalog_item *after, store_entry *entry) {
    SCOPED_BY(trigon_delta_free) trigon_delta delta = {0};
    SCOPED_LOCK pthread_rwlock_t *lock = stored_mesh_lock_to_edit(stored);
    TRY(edit_request_run(call->context, request, stored->mesh, &delta));
    bool was_edited = stored->edited;
    stored->edited = true;
    trigon_status status = describe(call, change, stored, &request->edit, &delta, after, entry);
    if (status == TRIGON_OK && !change->storage) {
        memcpy(stored->item.version, after->version, sizeof after->version);
        return TRIGON_OK;
    }
    trigon_mesh_undo(stored->mesh);
    stored->edited = was_edited;
    return status;
}

trigon_status meshes_patch(api_call *call) {
    SCOPED_BY(edit_request_free) edit_request request = {0};
    TRY(edit_request_read(call, &request));
    const trigon_edit *edit = &request.edit;
    SCOPED_CHANGE resource_change change = {0};
    TRY(resource_begin_write(call, &meshes_kind, &change));
    catalog_item *item = NULL;
    TRY(resource_find(call, &meshes_kind, &item));
    SCOPED_MESH stored_mesh *stored = (stored_mesh *)item;
    if (edit->remove_count + edit->move_count + edit->insert_count == 0)
        return send_nothing(call, stored);

    catalog_item after = {.stored = stored->item.stored};
    catalog_item_stamp(&after, edit_hash(edit, stored->item.version));
    SCOPED_ENTRY store_entry entry = {0};
    TRY(try_edit(call, &change, stored, &request, &after, &entry));
    if (!change.storage)
        return TRIGON_OK;
    TRY(change_commit(&change, &entry, &after.stored));
    /* The mesh has grown to fit already, and the scratch space is not charged, so no limit can stop this. */
    trigon_context unlimited = {.options = trigon_context_defaults(), .root = &unlimited};
    if (stored_mesh_advance(&unlimited, stored, edit, after.version) != TRIGON_OK)
        return REFUSE(call->context, PROBLEM_OUT_OF_MEMORY, NULL,
                      "the edit is stored, but there is no memory to serve it yet");
    stored->item.stored = after.stored;
    return TRIGON_OK;
}
