/* What all requests share. */
#ifndef TRIGON_API_SERVICE_H
#define TRIGON_API_SERVICE_H

#include "api/api.h"
#include "api/segments/segment.h"
#include "api/store/session.h"

struct api_service {
    api_settings settings;
    catalog layers, meshes;
    catalog storage_users; /* has no items, only the one turn */
    storage_outage read_outage, write_outage;
    object_cache *cache;
    segment_manager segments;
    atomic_bool store_is_reachable;
    _Atomic uint64_t compared_at; /* when the last whole comparison with the store began, by meter_now */
    _Atomic uint64_t upkeep_failures;
    /* For the thread that calls api_service_maintain. */
    bool has_swept;
    uint64_t next_residency_check; /* by meter_now */
};

/* Tells the operator of a failure that no request may see. */
static inline void service_report(const api_service *service, const char *message, storage_key key,
                                  const char *cause) {
    if (service->settings.report)
        service->settings.report(message, key.kind, key.name, cause);
}

#endif
