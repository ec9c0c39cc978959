#include "api/store/replay.h"
#include "api/base/refusal.h"
#include "api/service.h"

#include <stdio.h>

/* Beside its own bytes, an edit is taken to cost this share of the base, which bounds their number. */
#define MOST_EDITS 8192
/* Blobs vanish while they are read if another process writes a new base just then. */
#define MOST_TRIES 4

stored_state stored_state_after(stored_state before, bool is_base, size_t size) {
    return is_base ? (stored_state){.base_bytes = size}
                   : (stored_state){0, before.base_bytes,
                                    before.edit_cost + size + before.base_bytes / MOST_EDITS};
}

typedef struct {
    text_buffer bytes;
    bool is_base;
    uint64_t revision; /* 0 until it is whole */
} fetched_entry;

/* The entries that the store has and memory lacks. */
typedef struct {
    trigon_context *context;
    catalog_item *item;
    VECTOR(fetched_entry) entries;
    uint64_t head;
    bool has_base, is_behind;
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
    if ((count == 0 || pending->entries.items[count - 1].revision) &&
        VECTOR_PUSH(pending->context, &pending->entries,
                    (fetched_entry){{.context = pending->context}, piece->is_base, 0}) != TRIGON_OK)
        return false;
    fetched_entry *entry = &pending->entries.items[pending->entries.count - 1];
    text_add_span(&entry->bytes, (text_span){piece->bytes.data, piece->bytes.size});
    entry->revision = piece->is_last ? piece->revision : 0;
    return (piece->is_last ? text_seal(&entry->bytes, API_BODY_PADDING) : entry->bytes.status) == TRIGON_OK &&
           context_check(pending->context) == TRIGON_OK;
}

static trigon_status fetch(const resource_change *change, pending_entries *pending) {
    api_storage *storage = change->storage;
    uint64_t known = pending->item ? pending->item->stored.revision : 0;
    storage_result result = storage->read(storage, change->key, known, take_piece, pending, &pending->head);
    /* A store that was restored from a backup may be behind. */
    if (result == STORAGE_OK && pending->head > 0 && pending->head < known)
        result = storage->read(storage, change->key, 0, take_piece, pending, &pending->head);
    return session_check(change->context, storage, result);
}

static trigon_status replay_entry(const resource_change *change, fetched_entry *fetched,
                                  catalog_item **item) {
    SCOPED_BY(stored_entry_free)
    stored_entry entry = {.is_base = fetched->is_base, .service = change->service, .name = change->key.name};
    SCOPED char *bytes = TAKE(fetched->bytes.data);
    if (!fetched->revision || (!*item && !fetched->is_base))
        return entry_refuse(change->context);
    const catalog_item *before = *item;
    stored_state state = stored_state_after(before ? before->stored : (stored_state){0}, fetched->is_base,
                                            fetched->bytes.size);
    state.revision = fetched->revision;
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
static void set_placeholder(const resource_change *change, const char *error) {
    trigon_context unlimited = {.root = &unlimited};
    catalog_item *item = memory_zeroed(&unlimited, 1, sizeof *item + strlen(error) + 1);
    if (!item)
        return;
    item->shared = (shared_object){1, 0, destroy_placeholder};
    item->error = memcpy(item + 1, error, strlen(error) + 1);
    memcpy(item->name, change->key.name, strlen(change->key.name) + 1);
    catalog_item_stamp(item, 0);
    catalog_change(&change->turn, item);
    shared_release(&item->shared);
}

static trigon_status refuse_object(const resource_change *change) {
    trigon_context *context = change->context;
    trigon_error cause = context->error;
    if (cause.status == TRIGON_NO_MEMORY)
        (void)snprintf(cause.detail, sizeof cause.detail,
                       "there is not enough memory for it; see --max-memory");
    text_replace_bad_utf8(cause.detail);
    catalog_item *item = catalog_find(change->turn.items, change->key.name);
    bool is_news = !item || (!item->error && !atomic_exchange(&item->is_stale, true));
    if (!item || item->error)
        set_placeholder(change, cause.detail);
    shared_release((shared_object *)item);
    if (cause.status == TRIGON_CANCELLED || cause.status == REFUSAL_STATUS(PROBLEM_STORE_UNAVAILABLE))
        return cause.status;
    if (is_news)
        service_report(change->service, "cannot load a stored object", change->key, cause.detail);
    return REFUSE(context, PROBLEM_UNAVAILABLE, NULL, "the stored %s `%.60s` cannot be loaded: %.100s",
                  change->kind->singular, change->key.name, cause.detail);
}

static trigon_status try_catch_up(resource_change *change, bool to_write, pending_entries *pending) {
    catalog_item *item = catalog_find(change->turn.items, change->key.name);
    bool was_served = item && !item->error;
    if (was_served)
        pending->item = item;
    else
        shared_release((shared_object *)item);
    TRY(session_begin(change->context, change->service, to_write ? &change->key : NULL, &change->session));
    TRY(fetch(change, pending));
    if (!to_write || pending->has_base)
        session_end(&change->session);
    change->exists = pending->head > 0;
    trigon_status status = TRIGON_OK;
    for (size_t index = 0; index < pending->entries.count && status == TRIGON_OK; index++)
        status = replay_entry(change, &pending->entries.items[index], &pending->item);
    if (status == TRIGON_OK && pending->item)
        atomic_store(&pending->item->is_stale, false);
    if (status == TRIGON_OK || was_served)
        catalog_change(&change->turn, change->exists ? pending->item : NULL);
    return status;
}

trigon_status replay_catch_up(resource_change *change, bool to_write) {
    for (int failures = 0; change->storage;) {
        SCOPED_BY(pending_free) pending_entries pending = {.context = change->context};
        trigon_status status = try_catch_up(change, to_write, &pending);
        if (status == TRIGON_CONFLICT && ++failures < MOST_TRIES && pending.has_base)
            continue;
        if (status != TRIGON_OK)
            return pending.is_behind ? refuse_object(change) : status;
        if (!to_write || !pending.has_base)
            break;
    }
    return TRIGON_OK;
}
