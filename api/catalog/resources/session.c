#include "api/catalog/resources/session.h"
#include "api/base/error.h"
#include "api/base/lane.h"
#include "api/base/stage_timer.h"
#include "api/catalog/resources/service.h"

/* An older failure says too little about the store as it is now. */
#define OUTAGE_SHARED_NS 1000000000

static _Thread_local storage_session *open_session;

/* A store that is locked can still be read, so a writer's failure holds only for other writers. */
static void note_outage(const storage_session *session) {
    storage_outage outage = {.found = clock_now()};
    memcpy(outage.cause, session->storage->cause, sizeof outage.cause);
    session->service->write_outage = outage;
    if (!session->writes)
        session->service->read_outage = outage;
}

trigon_status session_check(trigon_context *context, const api_storage *storage, storage_result result) {
    if (result == STORAGE_OK || result == STORAGE_STOPPED)
        return result == STORAGE_OK ? TRIGON_OK : context->error.status;
    if (result == STORAGE_UNAVAILABLE && open_session)
        note_outage(open_session);
    problem_code code = result == STORAGE_FAILED ? PROBLEM_STORE_FAILED
                        : result == STORAGE_FULL ? PROBLEM_STORE_FULL
                                                 : PROBLEM_STORE_UNAVAILABLE;
    return REFUSE(context, code, NULL, "%s", storage->cause);
}

trigon_status session_begin(trigon_context *context, api_service *service, const storage_key *key,
                            storage_session *session) {
    uint64_t since = session->waiting_since ? session->waiting_since : clock_now();
    session->waiting_since = 0;
    lane_yield();
    TRY(name_lock_acquire(&service->storage_users, context, "", &session->name_lock));
    lane_hold();
    open_session = session;
    api_storage *storage = session->storage = service->settings.storage;
    session->service = service;
    session->writes = key != NULL;
    const storage_outage *outage = key ? &service->write_outage : &service->read_outage;
    if (outage->found > since && clock_now() - outage->found < OUTAGE_SHARED_NS)
        return REFUSE(context, PROBLEM_STORE_UNAVAILABLE, NULL, "%s", outage->cause);
    session->in_transaction = key != NULL;
    return key ? session_check(context, storage, storage->begin(storage, *key)) : TRIGON_OK;
}

trigon_status session_commit(trigon_context *context, storage_session *session, storage_key key) {
    session->in_transaction = false;
    trigon_status status =
        session_check(context, session->storage, session->storage->commit(session->storage, key));
    session_end(session);
    return status;
}

void session_end(storage_session *session) {
    if (!session->storage)
        return;
    if (session->in_transaction)
        session->storage->roll_back(session->storage);
    session->in_transaction = false;
    session->storage = NULL;
    open_session = NULL;
    lane_unhold();
    name_lock_release(&session->name_lock);
}
