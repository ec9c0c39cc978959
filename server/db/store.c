#include "server/db/store.h"
#include "server/db/follower.h"
#include "server/db/pieces.h"
#include "server/process/log.h"

#include <stdlib.h>
#include <string.h>

struct durable_store {
    const char *label; /* for the log; never a URL, which may hold a password */
    store_follower follower;
    piece_table table;
};

static bool complain(const char *message, const char *label, const char *cause) {
    log_error(message, json_pack("{s:o,s:o}", "store", log_text(label), "cause", log_text(cause)));
    return false;
}

bool store_open(const char *where, durable_store **store) {
    static const char failure[] = "cannot open the store";
    *store = NULL;
    if (strcmp(where, ":memory:") == 0)
        return true;
    bool is_postgres = strncmp(where, "postgresql://", 13) == 0 || strncmp(where, "postgres://", 11) == 0;
    /* SQLite would take any of these for a file's name, or for a database that is lost on closing. */
    if (!is_postgres && (!*where || *where == ':' || strncmp(where, "file:", 5) == 0 || strstr(where, ":/") ||
                         strstr(where, "password=") || strstr(where, "dbname=") || strstr(where, "host=")))
        return complain(failure, "unknown", "--store must be a file's path, :memory: or a postgresql:// URL");

    const char *label = is_postgres ? "PostgreSQL" : where;
    durable_store *self = calloc(1, sizeof *self);
    if (!self)
        return complain(failure, label, "out of memory");
    database_fault fault;
    database *opened = (is_postgres ? postgres_open : sqlite_open)(where, &fault);
    if (!opened) {
        free(self);
        return complain(failure, label, fault.detail);
    }
    if (opened->is_read_only)
        complain("the store takes no writes", label, "its file is read-only");
    self->label = label;
    pieces_init(&self->table, opened);
    *store = self;
    return true;
}

void store_close(durable_store *store) {
    if (store)
        store->table.database->close(store->table.database);
    free(store);
}

api_storage *store_storage(durable_store *store) {
    return store ? &store->table.storage : NULL;
}

bool store_is_read_only(const durable_store *store) {
    return store && store->table.database->is_read_only;
}

bool store_load(durable_store *store, api_service *service, trigon_context *context) {
    if (!store)
        return true;
    trigon_status status = api_service_catch_up(service, context, NULL);
    if (status == API_UNLOADABLE)
        status = TRIGON_OK;
    if (status == TRIGON_OK)
        log_info("store loaded", json_pack("{s:o}", "store", log_text(store->label)));
    else if (status != TRIGON_CANCELLED)
        complain("cannot load the store", store->label, trigon_context_error(context)->detail);
    return status == TRIGON_OK;
}

bool store_follow(durable_store *store, api_service *service, trigon_context *context) {
    if (store)
        return follower_start(&store->follower, store->table.database, service, context) ||
               complain("cannot follow the store", store->label, "no thread or memory is left");
    trigon_context_destroy(context);
    return true;
}

void store_stop_following(durable_store *store) {
    if (store)
        follower_stop(&store->follower);
}
