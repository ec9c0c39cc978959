#include "api/handlers/collide/prepare.h"
#include "api/formats/geometry/globe.h"
#include "api/formats/geometry/reader.h"
#include "api/formats/geometry/warnings.h"
#include "api/formats/geometry/wrapped_shape.h"
#include "api/handlers/layers/query_crs.h"
#include "core/space/box.h"

/* A chunk ends once its geometries have this much text. */
#define CHUNK_BYTES 65536

typedef struct {
    shared_object shared;
    trigon_shape *shape;
    trigon_box box; /* as it was given */
    bool declares_crs, has_rings, has_radius;
} prepared_shape;

/* What one chunk reuses from shape to shape. A chunk that finds everything cached allocates none of it. */
typedef struct {
    geometry_set set, wrapped;
    trigon_shape_maker *maker;
} workshop;

typedef struct {
    workshop *tools;
    text_span geometry;
    struct prepare_job *job;
    trigon_body *body; /* NULL unless the shape is to be placed, converted and wrapped */
} shape_order;

typedef struct prepare_job {
    object_cache *cache;
    shape_scene *scene;
    const uint32_t *chunk_starts;
    const region_layer *layer;
    coordinate_system *crs;
    const char *measure;
    atomic_bool is_ballpark, has_converted, passes_pole;
} prepare_job;

static void free_workshop(workshop *tools) {
    geometry_set_free(&tools->set);
    geometry_set_free(&tools->wrapped);
    trigon_shape_maker_destroy(tools->maker);
}

static void destroy_shape(shared_object *object) {
    trigon_shape_release(((prepared_shape *)object)->shape);
    trigon_memory_free(object);
}

static void place_points(const trigon_body *body, trigon_point *points, size_t count) {
    double cosine = cos(body->angle), sine = sin(body->angle);
    for (trigon_point *at = points; count > 0; at++, count--)
        *at = (trigon_point){at->x * cosine - at->y * sine + body->position.x,
                             at->x * sine + at->y * cosine + body->position.y};
}

/* A body is turned and moved in its own system, and its vertices are then converted. `set` is NULL for a
 * circle. */
static trigon_status convert_body(trigon_context *context, prepare_job *job, trigon_body *body,
                                  geometry_set *set, const char *at) {
    SCOPED_CRS coordinate_system *crs = crs_retain(job->crs);
    SCOPED_CONVERTER crs_converter *converter = NULL;
    if (!crs && set)
        TRY(query_crs_from_geometry(context, job->layer, set, geometry_set_extent(set), &crs));
    TRY(converter_acquire(context, crs, layer_effective_crs(job->layer), &converter));
    if (!converter && !job->layer->wraps)
        return TRIGON_OK;
    if (converter)
        job->has_converted = true;
    if (converter_is_ballpark(converter))
        job->is_ballpark = true;
    if (converter && job->measure)
        return REFUSE(
            context, PROBLEM_UNUSABLE, at,
            "`%s` cannot be converted from another coordinate system; send the shapes in the layer's, "
            "without `crs`",
            job->measure);
    if (converter && !set && body->radius > 0)
        return REFUSE(
            context, PROBLEM_UNUSABLE, at,
            "a circle is not round in another coordinate system; send it in the layer's, without `crs`");
    struct {
        trigon_point *points;
        size_t count;
    } lists[2] = {{&body->centre, 1}};
    for (int kind = 0; set && kind < 2; kind++) {
        const geometry_chains *chains = kind ? &set->paths : &set->rings;
        lists[kind].points = chains->points.items;
        lists[kind].count = chains->points.count;
    }
    for (int kind = 0; kind < 2; kind++) {
        place_points(body, lists[kind].points, lists[kind].count);
        TRY(converter_apply(context, converter, lists[kind].points, lists[kind].count, at));
    }
    if (!set && job->layer->wraps && fabs(body->centre.x) <= TRIGON_MAX_MAGNITUDE)
        body->centre.x = wrap_longitude(body->centre.x);
    body->angle = 0;
    body->position = (trigon_point){0, 0};
    return TRIGON_OK;
}

/* Points *set at the shape's wrapped copy. What reaches beyond a pole is not on the globe, and stays as it
 * is. */
static trigon_status wrap_body(trigon_context *context, const shape_order *order, geometry_set **set) {
    trigon_box box = geometry_set_extent(*set);
    if (!fits_globe(box, -TRIGON_MAX_MAGNITUDE, TRIGON_MAX_MAGNITUDE)) {
        order->job->passes_pole = true;
        return TRIGON_OK;
    }
    geometry_set_clear(&order->tools->wrapped);
    TRY(wrap_shape(context, *set, &order->tools->wrapped));
    *set = &order->tools->wrapped;
    return TRIGON_OK;
}

static trigon_status make_shape(trigon_context *context, const void *data, shared_object **object) {
    const shape_order *order = data;
    geometry_set *set = &order->tools->set;
    geometry_set_clear(set);
    geometry_set_forget_crs(set);
    stage_timer_enter(API_PARSE);
    json_scanner scanner = json_scan(context, order->geometry.data);
    TRY(geometry_read(&scanner, set));
    stage_timer_enter(API_COMPUTE);
    trigon_box box = geometry_set_extent(set);
    const char *inherited = order->job->scene->collection.crs;
    if (order->body && inherited && !set->crs)
        TRY(geometry_set_declare_crs(context, set, text_of(inherited)));
    if (order->body)
        TRY(convert_body(context, order->job, order->body, set, order->geometry.data));
    if (order->body && order->job->layer->wraps)
        TRY(wrap_body(context, order, &set));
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
    prepared->box = box;
    prepared->declares_crs = order->tools->set.crs != NULL;
    const geometry_set *given = &order->tools->set;
    prepared->has_rings = given->rings.points.count > 0;
    for (size_t index = 0; index < given->features.count; index++)
        prepared->has_radius |=
            given->features.items[index].radius.data || given->features.items[index].radius_m.data;
    *object = &TAKE(prepared)->shared;
    return TRIGON_OK;
}

/* Whether wrapping may change a shape with this box, once it is placed. */
static bool may_wrap(const trigon_body *body, trigon_box box) {
    if (box.min.x > box.max.x)
        return false;
    trigon_point corners[] = {box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}};
    place_points(body, corners, 4);
    box = box_of_points(corners, 4);
    return box.min.x < -HALF_TURN || box.max.x > HALF_TURN || box.max.x - box.min.x > HALF_TURN;
}

/* A converted or wrapped shape suits one layer and one placing only, so it stays out of the cache. */
static trigon_status prepare_body(trigon_context *context, prepare_job *job, workshop *tools,
                                  uint32_t index) {
    shape_source *source = &job->scene->sources.items[index];
    trigon_body *body = &job->scene->bodies.items[index];
    bool converts = job->layer && (job->crs || job->scene->collection.crs),
         wraps = job->layer && job->layer->wraps;
    if (!source->geometry.data)
        return converts || wraps ? convert_body(context, job, body, NULL, source->at) : TRIGON_OK;
    shape_order order = {tools, source->geometry, job, NULL};
    if (!converts) {
        cache_key key = cache_key_of(text_of("shape"), source->geometry);
        TRY(cache_obtain(job->cache, context, &key, make_shape, &order, &source->prepared));
    }
    const prepared_shape *cached = (prepared_shape *)source->prepared;
    if (converts || (job->layer && cached->declares_crs) || (wraps && may_wrap(body, cached->box))) {
        shared_release(TAKE(source->prepared));
        order.body = body;
        TRY(make_shape(context, &order, &source->prepared));
    }
    const prepared_shape *prepared = (prepared_shape *)source->prepared;
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): api_error_blame never returns TRIGON_OK
    body->shape = prepared->shape;
    if (job->layer && !source->is_feature && prepared->has_radius && !prepared->has_rings)
        return REFUSE(context, PROBLEM_UNUSABLE, source->geometry.data,
                      "a `geometry` cannot be a Feature with a radius; give the shape a `radius`, send a "
                      "`circle`, or locate the point "
                      "with `nearest_m`");
    return context_spend(context, 1 + source->geometry.size / 64);
}

static trigon_status prepare_chunk(trigon_context *context, void *data, size_t chunk) {
    prepare_job *job = data;
    SCOPED_BY(free_workshop) workshop tools = {0};
    for (uint32_t index = job->chunk_starts[chunk]; index < job->chunk_starts[chunk + 1]; index++) {
        trigon_status status = prepare_body(context, job, &tools, index);
        if (status != TRIGON_OK) {
            context->error.region = api_error_get(context).at ? index : TRIGON_NONE;
            return status;
        }
    }
    return TRIGON_OK;
}

/* Whether all bodies together lie within the range of degrees, and clear of the layer. */
static bool looks_like_degrees(const shape_scene *scene, const region_layer *layer) {
    trigon_box all = BOX_EMPTY;
    for (size_t index = 0; index < scene->bodies.count; index++) {
        const trigon_body *body = &scene->bodies.items[index];
        const prepared_shape *prepared = (const prepared_shape *)scene->sources.items[index].prepared;
        trigon_box box =
            prepared ? prepared->box : box_widen((trigon_box){body->centre, body->centre}, body->radius);
        trigon_point corners[] = {box.min, box.max};
        place_points(body, corners, 2);
        all = box.min.x > box.max.x ? all : box_union(all, box_of_points(corners, 2));
    }
    return all.min.x <= all.max.x && box_fits_degrees(all) && !boxes_meet(all, layer->box);
}

trigon_status scene_prepare(api_call *call, shape_scene *scene, const region_layer *layer,
                            coordinate_system *crs, const char *measure) {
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
    prepare_job job = {call->service->cache, scene, starts.items, layer, .crs = crs, .measure = measure};
    TRY(stage_timer_parallel(call->context, starts.count - 1, prepare_chunk, &job));
    if (job.is_ballpark)
        call_warn(call, BALLPARK_CODE, BALLPARK_DETAIL);
    if (job.passes_pole)
        call_warn(
            call, "out_of_range",
            "a shape reaches beyond a pole, so it does not wrap; check the order of x and y, and `crs`");
    if (layer && !job.has_converted && query_crs_suspects_degrees(layer, crs) &&
        looks_like_degrees(scene, layer))
        query_crs_warn_of_degrees(call);
    return TRIGON_OK;
}

void scene_write_warnings(const api_call *call, const shape_scene *scene, text_buffer *out) {
    warning_list warnings = {0};
    trigon_warnings repairs = {0};
    for (uint32_t index = 0; index < scene->sources.count; index++) {
        const prepared_shape *prepared = (const prepared_shape *)scene->sources.items[index].prepared;
        if (!prepared)
            continue;
        if (prepared->box.min.x > prepared->box.max.x)
            warning_list_add(&warnings, "empty_shape", "the shape has no vertex, so it meets nothing", index);
        if (prepared->has_radius && !scene->sources.items[index].is_feature)
            warning_list_add(&warnings, "radius_ignored",
                             "a radius inside a `geometry` is not read; give the shape a `radius`", index);
        trigon_shape_add_warnings(prepared->shape, index, &repairs);
    }
    warning_list_add_repairs(&warnings, &repairs);
    call_list_warnings(call, &warnings);
    warning_list_write(&warnings, out);
}
