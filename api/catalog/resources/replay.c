#include "api/catalog/resources/replay.h"
#include "api/base/error.h"
#include "api/base/stage_timer.h"
#include "api/catalog/resources/service.h"

#include <stdio.h>

/* Beside its own bytes, an edit is taken to cost this share of the base, which bounds their number. */
#define MOST_EDITS 8192
/* Blobs vanish while they are read if another process writes a new base just then. */
#define MOST_TRIES 4

stored_state stored_state_after(stored_state before, bool is_base, size_t size) {
    return is_base ? (stored_state){.base_bytes = size}
                   : (stored_state){
                         {0}, before.base_bytes, before.edit_cost + size + before.base_bytes / MOST_EDITS};
}

typedef struct {
    text_buffer bytes;
    bool is_base;
    storage_position position; /* zeros until it is whole */
} fetched_entry;

/* The entries that the store has and memory lacks. */
typedef struct {
    trigon_context *context;
    catalog_item *item;
    VECTOR(fetched_entry) entries;
    bool has_base, is_behind;
    bool keeps_version; /* they are a checkpoint, and end at the version in memory */
} pending_entries;

static void pending_free(pending_entries *pending) {
    shared_release((shared_object *)pending->item);
    for (size_t index = 0; index < pending->entries.count; index++)
        trigon_memory_free(pending->entries.items[index].bytes.data);
    VECTOR_FREE(&pending->entries);
}

static bool take_piece(void *user, const storage_piece *piece) {
    pending_entries *pending = user;
    size_t count = pending->entries.count;
    pending->is_behind = true;
    pending->has_base |= piece->is_base;
    if ((count == 0 || pending->entries.items[count - 1].position.revision) &&
        VECTOR_PUSH(pending->context, &pending->entries,
                    (fetched_entry){{.context = pending->context}, .is_base = piece->is_base}) != TRIGON_OK)
        return false;
    fetched_entry *entry = &pending->entries.items[pending->entries.count - 1];
    text_add_span(&entry->bytes, (text_span){piece->bytes.data, piece->bytes.size});
    entry->position = piece->position;
    return (piece->is_last ? text_seal(&entry->bytes, API_BODY_PADDING) : entry->bytes.status) == TRIGON_OK &&
           context_check(pending->context) == TRIGON_OK;
}

static trigon_status fetch(resource_change *change, pending_entries *pending) {
    api_storage *storage = change->storage;
    storage_position known = pending->item ? pending->item->stored.position : (storage_position){0};
    return session_check(change->context, storage,
                         storage->read(storage, change->key, known, take_piece, pending, &change->exists));
}

static trigon_status replay_entry(const resource_change *change, fetched_entry *fetched,
                                  catalog_item **item) {
    SCOPED_BY(stored_entry_free)
    stored_entry entry = {.is_base = fetched->is_base, .service = change->service, .name = change->key.name};
    SCOPED char *bytes = TAKE(fetched->bytes.data);
    if (!fetched->position.revision || (!*item && !fetched->is_base))
        return entry_refuse(change->context);
    const catalog_item *before = *item;
    stored_state state = stored_state_after(before ? before->stored : (stored_state){0}, fetched->is_base,
                                            fetched->bytes.size);
    state.position = fetched->position;
    TRY(stored_entry_read(change->context, (text_span){bytes, fetched->bytes.size}, &entry));
    TRY(change->kind->replay(change->context, &entry, item));
    if (!*(*item)->name)
        memcpy((*item)->name, change->key.name, strlen(change->key.name) + 1);
    (*item)->stored = state;
    return TRIGON_OK;
}

static void destroy_placeholder(shared_object *object) {
    trigon_memory_free(object);
}

/* It is made outside the budget, which may be what is short. */
static void set_placeholder(const resource_change *change, const char *error, load_failure failure,
                            bool has_failed) {
    trigon_context unlimited = {.root = &unlimited};
    catalog_item *item = memory_zeroed(&unlimited, 1, sizeof *item + strlen(error) + 1);
    if (!item)
        return;
    item->shared = (shared_object){1, 0, destroy_placeholder};
    item->error = memcpy(item + 1, error, strlen(error) + 1);
    memcpy(item->name, change->key.name, strlen(change->key.name) + 1);
    catalog_item_stamp(item, 0);
    item->failure = failure;
    item->has_failed = has_failed;
    catalog_change(&change->name_lock, item);
    shared_release(&item->shared);
}

static bool ends_at_version(const pending_entries *pending) {
    const fetched_entry *last = &pending->entries.items[pending->entries.count - 1];
    trigon_context quiet = {.root = &quiet};
    SCOPED_BY(stored_entry_free) stored_entry entry = {0};
    return pending->item && last->position.revision &&
           stored_entry_read(&quiet, (text_span){last->bytes.data, last->bytes.size}, &entry) == TRIGON_OK &&
           strcmp(entry.version, pending->item->version) == 0;
}

static trigon_status refuse_object(const resource_change *change, bool is_stale) {
    trigon_context *context = change->context;
    trigon_error cause = context->error;
    if (cause.status == TRIGON_NO_MEMORY)
        (void)snprintf(cause.detail, sizeof cause.detail,
                       "there is not enough memory for it; see --max-memory");
    text_replace_bad_utf8(cause.detail);
    catalog_item *item = catalog_find(change->name_lock.items, change->key.name);
    bool may_pass =
        cause.status == TRIGON_CANCELLED || cause.status == REFUSAL_STATUS(PROBLEM_STORE_UNAVAILABLE);
    bool was_reported = item && item->has_failed;
    if (!item || item->error) {
        set_placeholder(change, cause.detail, item ? item->failure : (load_failure){0},
                        was_reported || !may_pass);
    } else {
        item->has_failed |= !may_pass;
        if (is_stale)
            atomic_store(&item->is_stale, true);
    }
    shared_release((shared_object *)item);
    if (may_pass)
        return cause.status;
    if (!was_reported)
        service_report(change->service, "cannot load a stored object", change->key, cause.detail);
    return REFUSE(context, PROBLEM_UNAVAILABLE, NULL, "the stored %s `%.60s` cannot be loaded: %.100s",
                  change->kind->singular, change->key.name, cause.detail);
}

static trigon_status try_catch_up(resource_change *change, bool to_write, pending_entries *pending) {
    catalog_item *item = catalog_find(change->name_lock.items, change->key.name);
    bool was_served = item && !item->error;
    if (was_served)
        pending->item = item;
    else
        shared_release((shared_object *)item);
    TRY(session_begin(change->context, change->service, to_write ? &change->key : NULL, &change->session));
    TRY(fetch(change, pending));
    if (!to_write || pending->has_base)
        session_end(&change->session);
    pending->keeps_version = pending->has_base && ends_at_version(pending);
    if (was_served && pending->has_base && !pending->keeps_version)
        atomic_store(&item->is_stale, true);
    trigon_status status = TRIGON_OK;
    for (size_t index = 0; index < pending->entries.count && status == TRIGON_OK; index++)
        status = replay_entry(change, &pending->entries.items[index], &pending->item);
    if (status == TRIGON_OK && pending->item) {
        atomic_store(&pending->item->is_stale, false);
        pending->item->has_failed = false;
        pending->item->failure = (load_failure){0};
    }
    if (status == TRIGON_OK || was_served)
        catalog_change(&change->name_lock, change->exists ? pending->item : NULL);
    return status;
}

trigon_status replay_catch_up(resource_change *change, bool to_write) {
    for (int failures = 0; change->storage;) {
        SCOPED_BY(pending_free) pending_entries pending = {.context = change->context};
        trigon_status status = try_catch_up(change, to_write, &pending);
        if (status == TRIGON_CONFLICT && ++failures < MOST_TRIES && pending.has_base)
            continue;
        if (status != TRIGON_OK)
            return pending.is_behind ? refuse_object(change, !pending.keeps_version) : status;
        if (!to_write || !pending.has_base)
            break;
    }
    return TRIGON_OK;
}

static bool stop_at_piece(void *user, const storage_piece *piece) {
    (void)user;
    (void)piece;
    return false;
}

trigon_status replay_catch_up_to_read(resource_change *change) {
    catalog_item *item = catalog_find(change->name_lock.items, change->key.name);
    load_failure failure = item ? item->failure : (load_failure){0};
    shared_release((shared_object *)item);
    if (change->storage && failure.position.revision && clock_now() < failure.retry_at) {
        SCOPED_SESSION storage_session session = {0};
        TRY(session_begin(change->context, change->service, NULL, &session));
        bool exists = false;
        if (session.storage->read(session.storage, change->key, failure.position, stop_at_piece, NULL,
                                  &exists) == STORAGE_OK &&
            exists)
            return REFUSE(change->context, PROBLEM_UNAVAILABLE, NULL,
                          "the latest version of the %s `%.60s` cannot be loaded; the server's log says why",
                          change->kind->singular, change->key.name);
    }
    return replay_catch_up(change, false);
}
