/* Bringing one object in memory up to date with its entries in the store. */
#ifndef TRIGON_API_RESOURCES_REPLAY_H
#define TRIGON_API_RESOURCES_REPLAY_H

#include "api/catalog/resources/change_state.h"

stored_state stored_state_after(stored_state before, bool is_base, size_t size);

/* With `to_write`, it ends in a transaction on the latest version. A base is loaded outside that, since it
 * may take long.
 *
 * An object that cannot be loaded is PROBLEM_UNAVAILABLE. Its version in memory is then marked as stale or,
 * if there is none, a placeholder with the error stands for it. */
trigon_status replay_catch_up(resource_change *change, bool to_write);

/* The same for a query, which is refused at once if the store's latest entry has only lately failed to load.
 */
trigon_status replay_catch_up_to_read(resource_change *change);

#endif
