/* What --store names. A NULL store keeps nothing, and every function takes one. Failures are logged. */
#ifndef TRIGON_SERVER_DB_STORE_H
#define TRIGON_SERVER_DB_STORE_H

#include "api/api.h"

typedef struct durable_store durable_store;

/* `where` is a path, a PostgreSQL URL, or ":memory:", which gives NULL. It is borrowed. */
bool store_open(const char *where, durable_store **store);
/* Comes after the service is destroyed. */
void store_close(durable_store *store);

api_storage *store_storage(durable_store *store);
bool store_is_read_only(const durable_store *store);

/* Gives the service everything that is stored. An object that cannot be loaded is no failure. */
bool store_load(durable_store *store, api_service *service, trigon_context *context);

/* Keeps the service up to date with other processes' writes, from a thread. Takes the context. */
bool store_follow(durable_store *store, api_service *service, trigon_context *context);
void store_stop_following(durable_store *store);

#endif
