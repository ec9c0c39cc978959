#include "api/catalog/resources/service.h"
#include "api/base/stage_timer.h"
#include "api/catalog/layers/layer.h"

api_service *api_service_create(const api_settings *settings) {
    trigon_context context = {.options = {.budget = settings->budget}, .root = &context};
    SCOPED api_service *service = NULL;
    if (ALLOCATE_ZEROED(&context, &service, 1) != TRIGON_OK ||
        cache_create(&context, settings->cache_bytes, &service->cache) != TRIGON_OK)
        return NULL;
    service->settings = *settings;
    service->compared_at = clock_now();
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

typedef struct {
    api_object_visitor visit;
    void *user;
    bool is_layer;
} object_tour;

static void visit_item(const catalog_item *item, void *user) {
    const object_tour *tour = user;
    api_object object = {tour->is_layer ? "layer" : "mesh", item->name, .is_unavailable = item->error,
                         .is_stale = atomic_load(&item->is_stale)};
    if (tour->is_layer && !item->error) {
        object.bytes = item->shared.bytes;
        object.segments = ((const region_layer *)item)->segment_count;
    }
    tour->visit(&object, tour->user);
}

void api_visit_objects(api_service *service, api_object_visitor visit, void *user) {
    catalog_visit(&service->layers, visit_item, &(object_tour){visit, user, true});
    catalog_visit(&service->meshes, visit_item, &(object_tour){visit, user, false});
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
