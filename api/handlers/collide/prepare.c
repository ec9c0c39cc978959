#include "api/handlers/collide/prepare.h"
#include "api/formats/geometry/reader.h"
#include "api/formats/geometry/warnings.h"

/* A chunk ends once its geometries have this much text. */
#define CHUNK_BYTES 65536

typedef struct {
    shared_object shared;
    trigon_shape *shape;
    bool is_empty;
} prepared_shape;

/* What one chunk reuses from shape to shape. A chunk that finds everything cached allocates none of it. */
typedef struct {
    geometry_set set;
    trigon_shape_maker *maker;
} workshop;

typedef struct {
    workshop *tools;
    text_span geometry;
} shape_order;

typedef struct {
    object_cache *cache;
    shape_scene *scene;
    const uint32_t *chunk_starts;
} prepare_job;

static void free_workshop(workshop *tools) {
    geometry_set_free(&tools->set);
    trigon_shape_maker_destroy(tools->maker);
}

static void destroy_shape(shared_object *object) {
    trigon_shape_release(((prepared_shape *)object)->shape);
    trigon_memory_free(object);
}

static trigon_status make_shape(trigon_context *context, const void *data, shared_object **object) {
    const shape_order *order = data;
    geometry_set *set = &order->tools->set;
    geometry_set_clear(set);
    stage_timer_enter(API_PARSE);
    json_scanner scanner = json_scan(context, order->geometry.data);
    TRY(geometry_read(&scanner, set));
    stage_timer_enter(API_COMPUTE);
    if (!order->tools->maker)
        TRY(trigon_shape_maker_create(context, &order->tools->maker));
    SCOPED prepared_shape *prepared = NULL;
    TRY(ALLOCATE_ZEROED(context, &prepared, 1));
    trigon_regions regions = geometry_set_regions(set);
    trigon_paths paths = {set->paths.points.items, set->paths.starts.items, set->paths.starts.count - 1};
    if (trigon_shape_create(context, order->tools->maker, &regions, &paths, &prepared->shape) != TRIGON_OK)
        return api_error_blame(context, order->geometry.data);
    prepared->shared =
        (shared_object){1, memory_size(prepared) + trigon_shape_bytes(prepared->shape), destroy_shape};
    prepared->is_empty = set->rings.points.count + set->paths.points.count == 0;
    *object = &TAKE(prepared)->shared;
    return TRIGON_OK;
}

static trigon_status prepare_chunk(trigon_context *context, void *data, size_t chunk) {
    const prepare_job *job = data;
    SCOPED_BY(free_workshop) workshop tools = {0};
    for (uint32_t index = job->chunk_starts[chunk]; index < job->chunk_starts[chunk + 1]; index++) {
        shape_source *source = &job->scene->sources.items[index];
        if (!source->geometry.data)
            continue;
        cache_key key = cache_key_of(text_of("shape"), source->geometry);
        trigon_status status = cache_obtain(job->cache, context, &key, make_shape,
                                            &(shape_order){&tools, source->geometry}, &source->prepared);
        if (status != TRIGON_OK) {
            context->error.region = api_error_get(context).at ? index : TRIGON_NONE;
            return status;
        }
        job->scene->bodies.items[index].shape = ((prepared_shape *)source->prepared)->shape;
        TRY(context_spend(context, 1 + source->geometry.size / 64));
    }
    return TRIGON_OK;
}

trigon_status scene_prepare(api_call *call, shape_scene *scene) {
    stage_timer_enter(API_COMPUTE);
    SCOPED index_vector starts = {0};
    TRY(VECTOR_PUSH(call->context, &starts, 0));
    for (size_t end = 1, bytes = 0; end <= scene->sources.count; end++) {
        bytes += scene->sources.items[end - 1].geometry.size;
        if (bytes < CHUNK_BYTES && end < scene->sources.count)
            continue;
        TRY(VECTOR_PUSH(call->context, &starts, (uint32_t)end));
        bytes = 0;
    }
    prepare_job job = {call->service->cache, scene, starts.items};
    return stage_timer_parallel(call->context, starts.count - 1, prepare_chunk, &job);
}

void scene_write_warnings(const shape_scene *scene, text_buffer *out) {
    warning_list warnings = {0};
    trigon_warnings repairs = {0};
    for (uint32_t index = 0; index < scene->sources.count; index++) {
        const prepared_shape *prepared = (const prepared_shape *)scene->sources.items[index].prepared;
        if (!prepared)
            continue;
        if (prepared->is_empty)
            warning_list_add(&warnings, "empty_shape", "the shape has no vertex, so it meets nothing", index);
        trigon_shape_add_warnings(prepared->shape, index, &repairs);
    }
    warning_list_add_repairs(&warnings, &repairs);
    warning_list_write(&warnings, out);
}
