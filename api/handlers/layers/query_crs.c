#include "api/handlers/layers/query_crs.h"
#include "api/formats/geometry/declared_crs.h"
#include "core/space/box.h"

/* A layer with no system that lies wholly beyond this is taken for projected, and not for a game's level. */
#define LEAST_PROJECTED 10000

trigon_status query_crs_from_option(trigon_context *context, const region_layer *layer, const char *option,
                                    const char *text, coordinate_system **found) {
    TRY(crs_require(context, option, text, found));
    return text ? query_crs_check_layer(context, layer, option) : TRIGON_OK;
}

trigon_status query_crs_check_layer(trigon_context *context, const region_layer *layer, const char *option) {
    if (layer_effective_crs(layer))
        return TRIGON_OK;
    return REFUSE(
        context, PROBLEM_UNUSABLE, NULL,
        "`%s` needs the layer's coordinate system, which is unknown and is not longitude and latitude; "
        "upload the layer with `crs`",
        option);
}

trigon_status query_crs_from_geometry(trigon_context *context, const region_layer *layer,
                                      const geometry_set *set, trigon_box box, coordinate_system **found) {
    bool is_known = crs_kind_of(layer->crs) != CRS_UNKNOWN;
    if (!is_known && (layer->region_count == 0 || !box_fits_degrees(layer->box) || box_fits_degrees(box)))
        return TRIGON_OK;
    SCOPED_CRS coordinate_system *declared = NULL;
    TRY(declared_crs_find(context, set, &declared));
    if (declared && declared->kind == CRS_UNKNOWN)
        return REFUSE(
            context, PROBLEM_UNUSABLE, NULL,
            "the geometry declares the coordinate system `%.60s`, which PROJ does not know; name it in `crs`",
            declared->name);
    *found = TAKE(declared);
    return TRIGON_OK;
}

trigon_status query_crs_acquire(api_call *call, coordinate_system *from, coordinate_system *to,
                                crs_converter **converter) {
    TRY(converter_acquire(call->context, from, to, converter));
    if (converter_is_ballpark(*converter))
        call_warn(call, BALLPARK_CODE, BALLPARK_DETAIL);
    return TRIGON_OK;
}

bool query_crs_suspects_degrees(const region_layer *layer, const coordinate_system *given) {
    const coordinate_system *system = given ? given : layer->crs;
    if (layer->box.min.x > layer->box.max.x)
        return false;
    if (crs_kind_of(system) != CRS_UNKNOWN)
        return system->kind == CRS_PROJECTED;
    return !boxes_meet(layer->box, box_widen((trigon_box){{0, 0}, {0, 0}}, LEAST_PROJECTED));
}

void query_crs_warn_of_degrees(api_call *call) {
    call_warn(
        call, "looks_like_degrees",
        "every coordinate fits longitude and latitude and misses the layer, but was read as projected; if "
        "they are degrees, send crs=EPSG:4326, and give the layer a `crs` if it has none");
}
