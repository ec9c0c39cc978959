#include "api/handlers/points/transform.h"
#include "api/formats/geometry/wrapped_shape.h"
#include "core/space/box.h"

trigon_status transform_open(api_call *call, const region_layer *layer, const point_hints *hints,
                             point_transform *transform) {
    transform->layer = layer;
    transform->skips_failures = hints->skips_faults;
    transform->expects_degrees = hints->has_degree_names && box_fits_degrees(layer->box);
    transform->from = crs_retain(hints->crs);
    if (hints->crs)
        TRY(query_crs_check_layer(call->context, layer, "crs"));
    else if (hints->declared)
        TRY(query_crs_from_geometry(call->context, layer, hints->declared, hints->box, &transform->from));
    if (!transform->from && hints->is_named_degrees && crs_kind_of(layer->crs) == CRS_PROJECTED) {
        transform->from = crs_retain(&crs_wgs84);
        transform->skips_failures = true; /* such a place is simply not on the layer's map */
    }
    transform->suspects_degrees = query_crs_suspects_degrees(layer, transform->from);
    const coordinate_system *system = transform->from ? transform->from : layer->crs;
    if (crs_kind_of(system) != CRS_UNKNOWN)
        transform->expects_degrees =
            system->kind == CRS_DEGREES && (transform->from || box_fits_degrees(layer->box));
    transform->may_be_degrees =
        transform->expects_degrees || (crs_kind_of(system) == CRS_UNKNOWN && box_fits_degrees(layer->box));
    SCOPED_CONVERTER crs_converter *converter = NULL;
    TRY(query_crs_acquire(call, transform->from, layer_effective_crs(layer), &converter));
    transform->to = converter ? layer_effective_crs(layer) : NULL;
    return TRIGON_OK;
}

void transform_free(point_transform *transform) {
    crs_release(&transform->from);
}

static void raise_flag(atomic_bool *flag) {
    atomic_store_explicit(flag, true, memory_order_relaxed);
}

static void note_suspect(point_transform *transform, trigon_point given, trigon_point converted) {
    if (!transform->suspects_degrees || transform->has_other_points || isnan(given.x) || isnan(given.y))
        return;
    if (!point_fits_degrees(given) || box_holds(transform->layer->box, converted))
        raise_flag(&transform->has_other_points);
    else if (!transform->has_stray_degrees)
        raise_flag(&transform->has_stray_degrees);
}

static trigon_status convert_block(trigon_context *context, point_transform *transform,
                                   crs_converter *converter, const trigon_point *points, size_t count,
                                   trigon_point *room) {
    for (size_t index = 0; index < count; index++) {
        trigon_point given = points[index];
        bool is_missing = isnan(given.x) || isnan(given.y);
        room[index] = is_missing ? given : converter_map(converter, given);
        note_suspect(transform, given, room[index]);
        if (is_missing || !isnan(room[index].x))
            continue;
        raise_flag(&transform->has_failures);
        if (!transform->skips_failures) {
            trigon_status status = converter_refuse(context, converter, given, NULL);
            context->error.vertex = (uint32_t)index;
            return status;
        }
    }
    return context_spend(context, CONVERTER_STEPS * count);
}

static bool has_impossible_degrees(const trigon_point *points, size_t count) {
    long impossible = 0;
    for (size_t index = 0; index < count; index++)
        impossible += fabs(points[index].y) > DEGREES_MOST_Y || fabs(points[index].x) > DEGREES_MOST_X;
    return impossible > 0;
}

/* A layer of unknown system may be a small plane, where a far point is nothing odd unless it would be in the
 * layer's box with x and y swapped. */
static bool has_swapped_degrees(const region_layer *layer, const trigon_point *points, size_t count) {
    for (const trigon_point *point = points; point < points + count; point++)
        if (fabs(point->y) > DEGREES_MOST_Y && box_holds(layer->box, (trigon_point){point->y, point->x}))
            return true;
    return false;
}

/* Longitudes are read modulo 360, which is exact. Those from -180 to 180 stay as they are. */
static void wrap_block(const trigon_point **points, size_t count, trigon_point *room) {
    for (size_t index = 0; index < count; index++) {
        double x = (*points)[index].x;
        if (!(fabs(x) > 180 && fabs(x) <= TRIGON_MAX_MAGNITUDE))
            continue;
        if (*points != room)
            *points = memcpy(room, *points, count * sizeof *room);
        room[index].x = wrap_longitude(x);
    }
}

trigon_status transform_block(trigon_context *context, point_transform *transform, crs_converter **converter,
                              const trigon_point **points, size_t count, trigon_point *room) {
    const trigon_point *given = *points;
    if (transform->to) {
        if (!*converter)
            TRY(converter_acquire(context, transform->from, transform->to, converter));
        TRY(convert_block(context, transform, *converter, given, count, room));
        *points = room;
    }
    if (transform->layer->wraps)
        wrap_block(points, count, room);
    if (transform->to)
        return TRIGON_OK;
    given = *points;
    if (transform->may_be_degrees && has_impossible_degrees(given, count) &&
        (transform->expects_degrees || has_swapped_degrees(transform->layer, given, count)))
        raise_flag(&transform->has_impossible_degrees);
    for (size_t index = 0; transform->suspects_degrees && !transform->has_other_points && index < count;
         index++)
        note_suspect(transform, given[index], given[index]);
    return TRIGON_OK;
}

void transform_warn(api_call *call, const point_transform *transform) {
    if (transform->has_stray_degrees && !transform->has_other_points)
        query_crs_warn_of_degrees(call);
    if (transform->has_impossible_degrees)
        call_warn(call, "out_of_range",
                  "a point is not a longitude and then a latitude, and matches nothing; check the order of x "
                  "and y, "
                  "and `crs`");
    if (transform->has_failures)
        call_warn(call, "out_of_range",
                  "a point cannot be converted to the layer's coordinate system, and matches nothing");
}
