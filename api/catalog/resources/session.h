/* One thread's sole use of the storage, and perhaps a transaction. Threads get it in order of arrival. */
#ifndef TRIGON_API_RESOURCES_SESSION_H
#define TRIGON_API_RESOURCES_SESSION_H

#include "api/catalog/objects/catalog.h"
#include "api/catalog/objects/storage.h"

/* Starts as zeros, and stays where it is until it ends. */
typedef struct storage_session {
    api_storage *storage; /* NULL unless it has begun */
    name_lock name_lock;
    api_service *service;
    uint64_t waiting_since; /* by clock_now; set beforehand by a caller that has waited for a name first */
    bool writes, in_transaction;
} storage_session;

/* The service has a storage. With a key, this starts a transaction that keeps other processes from changing
 * that object. Whoever needs a name's lock too takes that first. If the storage was found unavailable during
 * the wait, this fails in the same way without asking again, so that waits do not add up. */
trigon_status session_begin(trigon_context *context, api_service *service, const storage_key *key,
                            storage_session *session);
/* Ends the session in any case. Other processes are told of the key. */
trigon_status session_commit(trigon_context *context, storage_session *session, storage_key key);
/* Takes back whatever has not been committed. May be repeated. */
void session_end(storage_session *session);
#define SCOPED_SESSION SCOPED_BY(session_end)

/* Records why a call of the storage failed, if it did. */
trigon_status session_check(trigon_context *context, const api_storage *storage, storage_result result);

#endif
