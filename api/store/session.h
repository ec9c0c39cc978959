/* One thread's sole use of the storage, and perhaps a transaction. Threads get it in order of arrival. */
#ifndef TRIGON_API_SESSION_H
#define TRIGON_API_SESSION_H

#include "api/storage.h"
#include "api/store/catalog.h"

/* Starts as zeros, and stays where it is until it ends. */
typedef struct storage_session {
    api_storage *storage; /* NULL unless it has begun */
    catalog_turn turn;
    bool in_transaction;
} storage_session;

/* The service has a storage. With a key, this starts a transaction that keeps other processes from changing
 * that object. Whoever needs a name's turn too takes that first. */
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
