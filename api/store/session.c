#include "api/store/session.h"
#include "api/base/error.h"
#include "api/service.h"

trigon_status session_check(trigon_context *context, const api_storage *storage, storage_result result) {
    if (result == STORAGE_OK || result == STORAGE_STOPPED)
        return result == STORAGE_OK ? TRIGON_OK : context->error.status;
    problem_code code = result == STORAGE_UNAVAILABLE ? PROBLEM_STORE_UNAVAILABLE
                        : result == STORAGE_FULL      ? PROBLEM_STORE_FULL
                                                      : PROBLEM_STORE_FAILED;
    return REFUSE(context, code, NULL, "%s", storage->cause);
}

trigon_status session_begin(trigon_context *context, api_service *service, const storage_key *key,
                            storage_session *session) {
    TRY(catalog_turn_begin(&service->storage_users, context, "", &session->turn));
    api_storage *storage = session->storage = service->settings.storage;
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
    if (session->in_transaction)
        session->storage->roll_back(session->storage);
    session->in_transaction = false;
    session->storage = NULL;
    catalog_turn_end(&session->turn);
}
