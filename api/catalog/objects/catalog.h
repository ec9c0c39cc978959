/* Named, versioned objects. A reader holds one for as long as it likes, even once it is replaced.
 * Thread-safe. */
#ifndef TRIGON_API_OBJECTS_CATALOG_H
#define TRIGON_API_OBJECTS_CATALOG_H

#include "api/base/shared.h"
#include "api/base/text.h"
#include "api/catalog/objects/storage.h"
#include "api/limits.h"

#include <pthread.h>
#include <sys/queue.h>

#define VERSION_BYTES 16

/* The warning on replies from an item that is stale. */
#define STALE_CODE "stale_version"
#define STALE_DETAIL "the store has a later version, which this replica has not loaded"

/* Where an object stands in the store. Only the holder of its name's lock reads or writes this. */
typedef struct stored_state {
    storage_position position;
    size_t base_bytes, edit_cost;
} stored_state;

/* The last try to load a later version, which failed. Only the holder of the name's lock uses this. */
typedef struct load_failure {
    storage_position position;
    uint64_t pause, retry_at; /* by clock_now */
} load_failure;

/* The head of an object in a catalog. */
typedef struct catalog_item {
    shared_object shared;
    char name[LIMIT_NAME_BYTES + 1];
    char version[VERSION_BYTES + 1];
    bool read_only;
    atomic_bool is_stale; /* the store has a later version, which is not loaded */
    const char *error; /* if set, this head is all there is: it stands for an object that cannot be loaded */
    stored_state stored;
    load_failure failure;
    bool has_failed; /* and has been reported */
} catalog_item;

/* `items` comes first, as in a VECTOR; it is sorted by name. */
typedef VECTOR(catalog_item *) catalog_list;

/* The sole right to write to one name, whether or not it has an item: a mutex that readers never take. Starts
 * as zeros, and stays where it is until it is released. */
typedef struct name_lock {
    struct catalog *items; /* NULL unless it is held or waited for */
    const char *name;
    pthread_cond_t is_next;
    TAILQ_ENTRY(name_lock) link;
} name_lock;

typedef struct catalog {
    pthread_mutex_t lock;
    TAILQ_HEAD(, name_lock) claims; /* those waiting too, in order of arrival */
    size_t claim_count;
    catalog_list list;
} catalog;

/* A change's If-Match and If-None-Match headers, each of which may be NULL. */
typedef struct catalog_conditions {
    const char *if_match, *if_none_match;
} catalog_conditions;

bool catalog_name_is_allowed(const char *name);

void catalog_start(catalog *items);
void catalog_stop(catalog *items);

/* Returns a reference, or NULL. */
catalog_item *catalog_find(catalog *items, const char *name);
/* Fills an empty list with references to all the items, which catalog_list_free gives back. */
trigon_status catalog_list_all(catalog *items, trigon_context *context, catalog_list *list);
void catalog_list_free(catalog_list *list);
/* Calls `visit` for each item, under the lock. Allocates nothing. */
void catalog_visit(catalog *items, void (*visit)(const catalog_item *item, void *user), void *user);

/* Waits until the name has no earlier claim, or the context is cancelled. A job gives up its compute thread
 * if it has to wait. Borrows the name. */
trigon_status name_lock_acquire(catalog *items, trigon_context *context, const char *name, name_lock *claim);
void name_lock_release(name_lock *claim);

#define SCOPED_NAME_LOCK SCOPED_BY(name_lock_release)

/* Whether the name may be changed. A version changes only under its name's lock, so the answer lasts. Unless
 * the item in memory is up to date, the conditions may only ask whether the object exists. */
trigon_status catalog_check(const name_lock *claim, trigon_context *context, bool exists,
                            catalog_conditions conditions);
/* Sets the name's item, or removes it if `item` is NULL. Acquiring the lock has made room. */
void catalog_change(const name_lock *claim, catalog_item *item);

/* Sets the version from the item's content. */
void catalog_item_stamp(catalog_item *item, uint64_t content_hash);
/* Whether a header's list of entity tags is `*` or has the item's version, with or without quotes.
 * Weak tags count only if `weakly`. */
bool catalog_item_matches(const catalog_item *item, const char *tags, bool weakly);

#endif
