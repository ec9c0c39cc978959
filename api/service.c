#include "api/service.h"

api_service *api_service_create(const api_settings *settings) {
    trigon_context context = {.options = {.budget = settings->budget}, .root = &context};
    SCOPED api_service *service = NULL;
    if (ALLOCATE_ZEROED(&context, &service, 1) != TRIGON_OK ||
        cache_create(&context, settings->cache_bytes, &service->cache) != TRIGON_OK)
        return NULL;
    service->settings = *settings;
    catalog_start(&service->layers);
    catalog_start(&service->meshes);
    catalog_start(&service->storage_users);
    segment_manager_start(&service->segments, &service->settings, service->cache);
    return TAKE(service);
}

api_cache_counts api_count_cache(api_service *service) {
    cache_counts counts = cache_count(service->cache);
    return (api_cache_counts){counts.hits, counts.misses, counts.entries, counts.bytes,
                              atomic_load(&service->segments.triangle_bytes)};
}

void api_service_destroy(api_service *service) {
    if (!service)
        return;
    catalog_stop(&service->layers);
    catalog_stop(&service->meshes);
    catalog_stop(&service->storage_users);
    cache_clear(service->cache);
    segment_manager_stop(&service->segments);
    cache_destroy(service->cache);
    trigon_memory_free(service);
}
