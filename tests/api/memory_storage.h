/* An api_storage in memory, which can fail at any call and checks that it is used by its rules. */
#ifndef TRIGON_TESTS_API_MEMORY_STORAGE_H
#define TRIGON_TESTS_API_MEMORY_STORAGE_H

#include "api/catalog/objects/storage.h"

typedef struct memory_entry {
    char kind[64], name[16];
    bool is_base;
    uint64_t revision;
    char *bytes;
    size_t size;
} memory_entry;

typedef struct memory_storage {
    api_storage calls;
    memory_entry entries[1024]; /* oldest first */
    size_t count;
    uint64_t revision;
    bool in_transaction;
    memory_entry pending[64]; /* one without bytes erases */
    size_t pending_count;

    long calls_until_failure; /* one call fails, when this reaches 0 from above */
    storage_result failure;
    bool commits_anyway; /* a commit that fails has taken effect, as when its answer is lost */
} memory_storage;

void memory_storage_start(memory_storage *storage);
void memory_storage_clear(memory_storage *storage);

#endif
