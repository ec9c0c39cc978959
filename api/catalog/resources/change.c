#include "api/catalog/resources/change.h"
#include "api/base/stage_timer.h"
#include "api/catalog/resources/replay.h"
#include "api/catalog/resources/service.h"

/* Edits give way to a new base once they cost more to load than the last one. */
#define LEAST_BASE_COST 65536

trigon_status change_begin(trigon_context *context, api_service *service, const resource_kind *kind,
                           const char *name, resource_change *change) {
    *change = (resource_change){context, service, kind, .key = {kind->singular, name}};
    change->session.waiting_since = clock_now();
    TRY(name_lock_acquire(kind->catalog_of(service), context, name, &change->name_lock));
    catalog_item *item = catalog_find(change->name_lock.items, name);
    /* A layer from a file hides a stored one of the same name. */
    change->storage = item && item->read_only ? NULL : service->settings.storage;
    change->exists = item != NULL;
    shared_release((shared_object *)item);
    return TRIGON_OK;
}

trigon_status change_open_store(resource_change *change) {
    return replay_catch_up(change, true);
}

trigon_status change_open_store_to_replace(resource_change *change) {
    api_storage *storage = change->storage;
    if (!storage)
        return TRIGON_OK;
    TRY(session_begin(change->context, change->service, &change->key, &change->session));
    TRY(session_check(
        change->context, storage,
        storage->read(storage, change->key, (storage_position){0}, NULL, NULL, &change->exists)));
    if (!change->exists)
        catalog_change(&change->name_lock, NULL);
    return TRIGON_OK;
}

void change_end(resource_change *change) {
    session_end(&change->session);
    name_lock_release(&change->name_lock);
}

trigon_status change_finish_entry(const char *version, store_entry *entry, stored_state *stored) {
    TRY(entry_finish(entry, version));
    *stored = stored_state_after(*stored, entry->is_base, entry->size);
    return TRIGON_OK;
}

trigon_status change_choose_entry(const resource_change *change, const catalog_item *item,
                                  const char *version, store_entry *entry, stored_state *stored) {
    if (!change->storage)
        return TRIGON_OK;
    if (stored->edit_cost + entry->size > stored->base_bytes + LEAST_BASE_COST)
        TRY(change->kind->encode(change->context, item, entry));
    return change_finish_entry(version, entry, stored);
}

trigon_status change_commit(resource_change *change, const store_entry *entry, stored_state *stored) {
    trigon_context *context = change->context;
    api_storage *storage = change->storage;
    TRY(context_check(context));
    if (!storage)
        return TRIGON_OK;
    if (change->kind->has_blobs && (!entry || entry->is_base))
        TRY(blobs_replace(context, storage, change->key.name, entry ? &entry->blobs : &(blob_list){0}));
    TRY(session_check(context, storage,
                      entry ? storage->write(storage, change->key, entry->is_base, entry->chunks,
                                             entry->chunk_count, &stored->position)
                            : storage->erase(storage, change->key)));
    return session_commit(context, &change->session, change->key);
}

trigon_status change_make_room(trigon_context *context, api_service *service) {
    if (!service->settings.storage->make_room)
        return context->error.status;
    SCOPED_SESSION storage_session session = {0};
    TRY(session_begin(context, service, NULL, &session));
    session.storage->make_room(session.storage);
    return TRIGON_OK;
}

static bool take_base(void *user, const storage_piece *piece) {
    text_buffer *base = user;
    if (piece->is_base)
        text_add_span(base, (text_span){piece->bytes.data, piece->bytes.size});
    return base->status == TRIGON_OK;
}

trigon_status change_sweep(trigon_context *context, api_service *service, storage_key key) {
    SCOPED_SESSION storage_session session = {0};
    TRY(session_begin(context, service, &key, &session));
    api_storage *storage = session.storage;
    SCOPED text_buffer bytes = {.context = context};
    SCOPED_BY(stored_entry_free) stored_entry base = {.is_base = true};
    bool exists = false;
    TRY(session_check(context, storage,
                      storage->read(storage, key, (storage_position){0}, take_base, &bytes, &exists)));
    TRY(text_seal(&bytes, API_BODY_PADDING));
    if (exists)
        TRY(stored_entry_read(context, (text_span){bytes.data, bytes.size}, &base));
    TRY(blobs_replace(context, storage, key.name, &base.blobs));
    return session_commit(context, &session, (storage_key){BLOB_KIND, key.name});
}

void change_discard_staged(api_service *service, storage_key key) {
    trigon_context unlimited = {.options = trigon_context_defaults(), .root = &unlimited};
    if (change_sweep(&unlimited, service, key) == REFUSAL_STATUS(PROBLEM_STORE_FULL) &&
        change_make_room(&unlimited, service) == TRIGON_OK)
        (void)change_sweep(&unlimited, service, key);
}
