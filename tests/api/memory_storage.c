#include "tests/api/memory_storage.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <xxhash.h>

#define PIECE_BYTES 100

static storage_result next_result(memory_storage *storage) {
    return --storage->calls_until_failure == 0 ? storage->failure : STORAGE_OK;
}

static bool has_key(const memory_entry *entry, storage_key key) {
    return strcmp(entry->kind, key.kind) == 0 && strcmp(entry->name, key.name) == 0;
}

static storage_position position_of(const memory_entry *entry) {
    return (storage_position){entry->revision, XXH3_64bits(entry->bytes, entry->size)};
}

static storage_position head_of(const memory_storage *storage, storage_key key) {
    for (size_t index = storage->count; index-- > 0;)
        if (has_key(&storage->entries[index], key))
            return position_of(&storage->entries[index]);
    return (storage_position){0};
}

static storage_result list_objects(api_storage *self, const char *name, storage_head_reader reader,
                                   void *user) {
    memory_storage *storage = (memory_storage *)self;
    for (const memory_entry *entry = storage->entries; entry < storage->entries + storage->count; entry++) {
        storage_key key = {entry->kind, entry->name};
        storage_head head = {key, entry->revision, head_of(storage, key), entry->size};
        if (entry->is_base && (!name || strcmp(name, entry->name) == 0) && !reader(user, &head))
            return STORAGE_STOPPED;
    }
    return next_result(storage);
}

/* Each piece counts as a call, so a read can fail halfway. */
static storage_result read_entries(api_storage *self, storage_key key, storage_position known,
                                   storage_piece_reader reader, void *user, bool *exists) {
    memory_storage *storage = (memory_storage *)self;
    *exists = head_of(storage, key).revision > 0;
    uint64_t after = reader ? 0 : UINT64_MAX;
    for (const memory_entry *entry = storage->entries; entry < storage->entries + storage->count; entry++)
        if (has_key(entry, key) && storage_position_equal(position_of(entry), known))
            after = known.revision;
    for (const memory_entry *entry = storage->entries; entry < storage->entries + storage->count; entry++) {
        storage_piece piece = {.is_base = entry->is_base,
                               .is_last = !has_key(entry, key) || entry->revision <= after};
        for (size_t at = 0; !piece.is_last; at += PIECE_BYTES) {
            piece.is_last = entry->size - at <= PIECE_BYTES;
            piece.bytes = (api_chunk){entry->bytes + at, piece.is_last ? entry->size - at : PIECE_BYTES};
            piece.position = piece.is_last ? position_of(entry) : (storage_position){0};
            if (next_result(storage) != STORAGE_OK)
                return storage->failure;
            if (!reader(user, &piece))
                return STORAGE_STOPPED;
        }
    }
    return next_result(storage);
}

static storage_result begin(api_storage *self, storage_key key) {
    (void)key;
    memory_storage *storage = (memory_storage *)self;
    cr_assert(!storage->in_transaction);
    storage->in_transaction = true;
    return next_result(storage);
}

static storage_result erase(api_storage *self, storage_key key) {
    memory_storage *storage = (memory_storage *)self;
    cr_assert(storage->in_transaction &&
              storage->pending_count < sizeof storage->pending / sizeof *storage->pending);
    memory_entry *pending = &storage->pending[storage->pending_count++];
    *pending = (memory_entry){.is_base = true};
    snprintf(pending->kind, sizeof pending->kind, "%s", key.kind);
    snprintf(pending->name, sizeof pending->name, "%s", key.name);
    return next_result(storage);
}

static storage_result write_entry(api_storage *self, storage_key key, bool is_base, const api_chunk *chunks,
                                  size_t chunk_count, storage_position *position) {
    memory_storage *storage = (memory_storage *)self;
    storage_result result = erase(self, key);
    memory_entry *pending = &storage->pending[storage->pending_count - 1];
    pending->is_base = is_base;
    pending->revision = ++storage->revision;
    FILE *stream = open_memstream(&pending->bytes, &pending->size);
    for (size_t index = 0; index < chunk_count; index++)
        fwrite(chunks[index].data, 1, chunks[index].size, stream);
    fclose(stream);
    *position = position_of(pending);
    return result;
}

static void roll_back(api_storage *self) {
    memory_storage *storage = (memory_storage *)self;
    while (storage->pending_count > 0)
        free(storage->pending[--storage->pending_count].bytes);
    storage->in_transaction = false;
}

static void apply(memory_storage *storage, memory_entry *pending) {
    size_t kept = 0;
    for (size_t index = 0; index < storage->count; index++)
        if (pending->is_base &&
            has_key(&storage->entries[index], (storage_key){pending->kind, pending->name}))
            free(storage->entries[index].bytes);
        else
            storage->entries[kept++] = storage->entries[index];
    cr_assert_lt(kept, sizeof storage->entries / sizeof *storage->entries);
    storage->entries[kept] = *pending;
    storage->count = kept + (pending->bytes != NULL);
    pending->bytes = NULL;
}

static storage_result commit(api_storage *self, storage_key key) {
    memory_storage *storage = (memory_storage *)self;
    cr_assert(storage->in_transaction);
    storage_result result = next_result(storage);
    for (size_t index = 0; index < storage->pending_count; index++) {
        cr_assert_str_eq(storage->pending[index].name, key.name);
        if (result == STORAGE_OK || storage->commits_anyway)
            apply(storage, &storage->pending[index]);
    }
    roll_back(self);
    return result;
}

void memory_storage_start(memory_storage *storage) {
    storage->calls = (api_storage){list_objects, read_entries, begin, write_entry, erase,
                                   commit,       roll_back,    NULL,  "it broke"};
}

void memory_storage_clear(memory_storage *storage) {
    cr_assert(!storage->in_transaction);
    while (storage->count > 0)
        free(storage->entries[--storage->count].bytes);
}
