#include "api/catalog/segments/triangles.h"

/* Fewer points gain less from triangles than finding them in the cache costs. */
#define LEAST_POINTS 16
/* About what real maps take for each vertex: once the triangles are built, and while they are. */
#define KEPT_BYTES 100
#define BUILDING_BYTES 400
/* After each try a segment must answer this many times more points for the next. So segments that do not fit
 * in the cache together soon stop pushing each other out. */
#define BACK_OFF 4

static void enqueue(layer_segment *segment) {
    segment_manager *manager = segment->manager;
    pthread_mutex_lock(&manager->lock);
    if (manager->hot_count < MOST_HOT_SEGMENTS)
        manager->hot[manager->hot_count++] = segment_retain(segment);
    else
        atomic_store(&segment->located, 0);
    pthread_mutex_unlock(&manager->lock);
    segment_manager_wake(manager);
}

cached_triangles *triangles_find(layer_segment *segment, size_t count) {
    if (count < LEAST_POINTS || segment->contents.points.count == 0 ||
        segment->contents.points.count * KEPT_BYTES >= segment->manager->settings->cache_bytes)
        return NULL;
    cache_key key = segment_triangles_key(segment);
    cached_triangles *found = (cached_triangles *)cache_peek(segment->manager->cache, &key);
    if (found)
        return found;
    uint64_t hot = atomic_load(&segment->hot), before = atomic_fetch_add(&segment->located, count);
    if (before < hot && before + count >= hot)
        enqueue(segment);
    return NULL;
}

static void destroy_triangles(shared_object *object) {
    cached_triangles *triangles = (cached_triangles *)object;
    atomic_fetch_sub(&triangles->manager->triangle_bytes, object->bytes);
    triangle_grid_destroy(triangles->grid);
    trigon_memory_free(triangles);
}

static trigon_status build(trigon_context *context, const layer_segment *segment) {
    segment_manager *manager = segment->manager;
    SCOPED cached_triangles *triangles = NULL;
    TRY(ALLOCATE_ZEROED(context, &triangles, 1));
    TRY(triangle_grid_create(context, &segment->index, manager->settings->cache_bytes, &triangles->grid));
    triangles->shared = (shared_object){1, triangle_grid_bytes(triangles->grid), destroy_triangles};
    triangles->manager = manager;
    atomic_fetch_add(&manager->triangle_bytes, triangles->shared.bytes);
    SCOPED_BY(triangles_release) cached_triangles *built = TAKE(triangles);
    cache_key key = segment_triangles_key(segment);
    return cache_put(manager->cache, context, &key, &built->shared);
}

/* Half of the budget is left to requests. */
static bool has_room(const layer_segment *segment) {
    const api_settings *settings = segment->manager->settings;
    size_t needed = trigon_budget_used(settings->budget) + segment->contents.points.count * BUILDING_BYTES;
    return !settings->memory_bytes || needed <= settings->memory_bytes / 2;
}

bool triangles_build_next(trigon_context *context, segment_manager *manager) {
    pthread_mutex_lock(&manager->lock);
    SCOPED_SEGMENT layer_segment *segment = manager->hot_count ? manager->hot[--manager->hot_count] : NULL;
    pthread_mutex_unlock(&manager->lock);
    if (!segment)
        return false;
    if (atomic_load(&segment->shared.references) > 1 && has_room(segment))
        (void)build(context, segment);
    atomic_store(&segment->located, 0);
    atomic_store(&segment->hot, atomic_load(&segment->hot) * BACK_OFF);
    return true;
}
