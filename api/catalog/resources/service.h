/* What all requests share. */
#ifndef TRIGON_API_RESOURCES_SERVICE_H
#define TRIGON_API_RESOURCES_SERVICE_H

#include "api/api.h"
#include "api/catalog/objects/catalog.h"
#include "api/catalog/objects/storage.h"
#include "api/catalog/segments/segment.h"

/* The latest time that the storage was found unavailable. Only the holder of a session reads or writes it. */
typedef struct storage_outage {
    uint64_t found; /* by clock_now */
    char cause[sizeof((api_storage *)NULL)->cause];
} storage_outage;

struct api_service {
    api_settings settings;
    catalog layers, meshes;
    catalog storage_users; /* has no items, only the one lock */
    storage_outage read_outage, write_outage;
    object_cache *cache;
    segment_manager segments;
    atomic_bool store_is_reachable;
    _Atomic uint64_t compared_at; /* when the last whole comparison with the store began, by clock_now */
    _Atomic uint64_t upkeep_failures;
    /* For the thread that calls api_service_maintain. */
    bool has_swept;
    uint64_t next_residency_check; /* by clock_now */
};

/* Tells the operator of a failure that no request may see. */
static inline void service_report(const api_service *service, const char *message, storage_key key,
                                  const char *cause) {
    if (service->settings.report)
        service->settings.report(message, key.kind, key.name, cause);
}

#endif
