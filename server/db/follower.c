#include "server/db/follower.h"
#include "core/base/memory.h"
#include "server/process/log.h"

#include <string.h>
#include <uv.h>

#define RETRY_MS 200
/* News may never come, as through a pooler or after a restore, so everything is also compared this often. */
#define COMPARE_MS 2000

static uint64_t now_ms(void) {
    return uv_hrtime() / 1000000;
}

static bool hear(store_follower *self, database_changes *changes) {
    database_fault fault;
    bool heard = self->database->watch(self->database, changes, &fault);
    if (!heard && !self->cut_off)
        log_error("cannot follow the store", json_pack("{s:o}", "cause", log_text(fault.detail)));
    if (heard && self->cut_off)
        log_info("following the store again", NULL);
    self->cut_off = !heard;
    return heard;
}

/* An object that cannot be loaded is reported by the service, which also decides when to try it again. */
static bool catch_up(store_follower *self, const storage_key *key) {
    /* With an account of its own, a request that loses memory to this load is told to try again. */
    trigon_budget *budget = self->context->options.budget, *account = account_open(budget);
    self->context->options.budget = account ? account : budget;
    trigon_status status = api_service_catch_up(self->service, self->context, key);
    self->context->options.budget = budget;
    account_close(account);
    if (status == TRIGON_OK || status == API_UNLOADABLE)
        return true;
    if (!self->is_behind && !atomic_load(&self->stopping))
        log_error("cannot catch up with the store",
                  json_pack("{s:o}", "cause", log_text(trigon_context_error(self->context)->detail)));
    self->is_behind = true;
    return false;
}

static void compare(store_follower *self) {
    if (catch_up(self, NULL) && self->is_behind) {
        log_info("caught up with the store", NULL);
        self->is_behind = false;
    }
    self->compare_at = now_ms() + COMPARE_MS;
}

static void *follow(void *user) {
    store_follower *self = user;
    self->compare_at = now_ms() + COMPARE_MS;
    while (!atomic_load(&self->stopping)) {
        database_changes changes = {0};
        if (!hear(self, &changes))
            uv_sleep(RETRY_MS);
        if (changes.all || now_ms() >= self->compare_at) {
            compare(self);
            continue;
        }
        for (size_t i = 0; i < changes.count; i++) {
            char *name = changes.keys[i];
            const char *kind = strsep(&name, "/");
            catch_up(self, &(storage_key){kind, name});
        }
    }
    return NULL;
}

bool follower_start(store_follower *follower, database *source, api_service *service,
                    trigon_context *context) {
    follower->database = source;
    follower->service = service;
    follower->context = context;
    if (context && pthread_create(&follower->thread, NULL, follow, follower) == 0)
        return true;
    trigon_context_destroy(context);
    follower->context = NULL;
    return false;
}

void follower_stop(store_follower *follower) {
    if (!follower->context)
        return;
    atomic_store(&follower->stopping, true);
    trigon_context_cancel(follower->context);
    pthread_join(follower->thread, NULL);
    trigon_context_destroy(follower->context);
    follower->context = NULL;
}
