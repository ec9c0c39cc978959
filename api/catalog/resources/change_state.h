/* What one change of a named object holds while it lasts. */
#ifndef TRIGON_API_RESOURCES_CHANGE_STATE_H
#define TRIGON_API_RESOURCES_CHANGE_STATE_H

#include "api/catalog/resources/kind.h"
#include "api/catalog/resources/session.h"

/* Starts as zeros, and stays where it is until it ends. */
typedef struct resource_change {
    trigon_context *context;
    api_service *service;
    const resource_kind *kind;
    api_storage *storage; /* NULL if nothing is to persist */
    storage_key key;
    name_lock name_lock;
    storage_session session;
    bool exists; /* in the store or, without one, in memory; known once the store is open */
} resource_change;

#endif
