#include "server/maintainer.h"
#include "core/base/memory.h"
#include "server/process/log.h"

static void *maintain(void *user) {
    service_maintainer *self = user;
    trigon_budget *budget = self->context->options.budget;
    while (!atomic_load(&self->stopping)) {
        /* With an account for each round, a request that loses to this work is told to try again. */
        trigon_budget *account = account_open(budget);
        self->context->options.budget = account ? account : budget;
        api_service_maintain(self->service, self->context);
        account_close(account);
        api_service_wait(self->service);
    }
    return NULL;
}

/* Its context has no executor, so background work never takes more than this one thread. */
bool maintainer_start(service_maintainer *maintainer, api_service *service, trigon_budget *budget) {
    trigon_context_options options = trigon_context_defaults();
    options.budget = budget;
    maintainer->service = service;
    maintainer->context = trigon_context_create(&options);
    if (maintainer->context && pthread_create(&maintainer->thread, NULL, maintain, maintainer) == 0)
        return true;
    trigon_context_destroy(maintainer->context);
    maintainer->context = NULL;
    log_error("cannot start", json_pack("{s:s}", "cause", "no thread or memory is left"));
    return false;
}

void maintainer_stop(service_maintainer *maintainer) {
    if (!maintainer->context)
        return;
    atomic_store(&maintainer->stopping, true);
    trigon_context_cancel(maintainer->context);
    api_service_wake(maintainer->service);
    pthread_join(maintainer->thread, NULL);
    trigon_context_destroy(maintainer->context);
    maintainer->context = NULL;
}

void maintainer_report(const char *message, const char *kind, const char *name, const char *cause) {
    log_error(message, json_pack("{s:s,s:o}", kind, name, "cause", log_text(cause)));
}
