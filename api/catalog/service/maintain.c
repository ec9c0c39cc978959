/* The work that no request waits for. */
#include "api/base/stage_timer.h"
#include "api/catalog/layers/upkeep.h"
#include "api/catalog/resources/service.h"
#include "api/catalog/segments/files.h"
#include "api/catalog/segments/triangles.h"

#include <sys/param.h>

/* Looking at which pages are in memory takes at most this share of the thread's time. */
#define RESIDENCY_SHARE 100
#define LEAST_RESIDENCY_INTERVAL_NS 900000000

/* Removes what earlier processes left behind. Every stored layer has been loaded, so its files are mapped. */
static void sweep(api_service *service, trigon_context *context) {
    if (service->settings.index_dir && service->settings.keeps_segment_files)
        files_remove_all(service->settings.index_dir);
    (void)api_service_sweep_store(service, context);
    service->has_swept = true;
}

static void check_residency(api_service *service, const catalog_list *layers) {
    uint64_t start = clock_now();
    if (start < service->next_residency_check)
        return;
    for (size_t index = 0; index < layers->count; index++) {
        const region_layer *layer = (const region_layer *)layers->items[index];
        for (size_t at = 0; !layers->items[index]->error && at < layer->segment_count; at++) {
            layer_segment *segment = layer->segments[at].segment;
            atomic_store(&segment->resident, files_are_resident(segment->mapping));
        }
    }
    uint64_t end = clock_now();
    service->next_residency_check = end + MAX((end - start) * RESIDENCY_SHARE, LEAST_RESIDENCY_INTERVAL_NS);
}

static void keep_layers(api_service *service, trigon_context *context) {
    SCOPED_BY(catalog_list_free) catalog_list layers = {0};
    if (catalog_list_all(&service->layers, context, &layers) != TRIGON_OK)
        return;
    check_residency(service, &layers);
    for (size_t index = 0; index < layers.count; index++)
        if (!layers.items[index]->error)
            upkeep_run(context, service, (region_layer *)layers.items[index]);
}

void api_service_maintain(api_service *service, trigon_context *context) {
    if (!service->has_swept)
        sweep(service, context);
    segment_manager_reap(&service->segments);
    keep_layers(service, context);
    if (triangles_build_next(context, &service->segments))
        api_service_wake(service);
    segment_manager_reap(&service->segments);
}

void api_service_wait(api_service *service) {
    segment_manager_wait(&service->segments);
}

void api_service_wake(api_service *service) {
    segment_manager_wake(&service->segments);
}
