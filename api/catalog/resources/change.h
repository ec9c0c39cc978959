/* One change of a named object, in the store first and then in memory. */
#ifndef TRIGON_API_RESOURCES_CHANGE_H
#define TRIGON_API_RESOURCES_CHANGE_H

#include "api/catalog/resources/change_state.h"

/* Waits for the name's lock. Borrows the name. */
trigon_status change_begin(trigon_context *context, api_service *service, const resource_kind *kind,
                           const char *name, resource_change *change);
/* Starts a transaction, if there is a store, and catches up with what other processes have done to the
 * object. */
trigon_status change_open_store(resource_change *change);
/* The same without catching up, for a change that replaces the object and so need not be able to load it. */
trigon_status change_open_store_to_replace(resource_change *change);
/* Takes back whatever has not been committed. */
void change_end(resource_change *change);
#define SCOPED_CHANGE SCOPED_BY(change_end)

/* Finishes an entry, and advances *stored by it. */
trigon_status change_finish_entry(const char *version, store_entry *entry, stored_state *stored);
/* The same for an edit, if there is a store. The entry becomes a base, made from `item`, if the edits since
 * the last base have grown too many. */
trigon_status change_choose_entry(const resource_change *change, const catalog_item *item,
                                  const char *version, store_entry *entry, stored_state *stored);

/* The commit point. With no entry the object is erased. Sets stored->position. The caller then changes what
 * is in memory, before the change ends. */
trigon_status change_commit(resource_change *change, const store_entry *entry, stored_state *stored);

/* Lets an erasure that found the disk full be tried again, or passes its failure on. */
trigon_status change_make_room(trigon_context *context, api_service *service);

/* Erases the pieces of blobs that the stored base does not list, as a write that failed may leave. */
trigon_status change_sweep(trigon_context *context, api_service *service, storage_key key);
/* The same after such a write, as far as it can. It leaves that write's context and error alone. */
void change_discard_staged(api_service *service, storage_key key);

#endif
