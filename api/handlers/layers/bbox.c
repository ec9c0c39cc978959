#include "api/handlers/layers/bbox.h"
#include "api/formats/geometry/globe.h"
#include "api/formats/geometry/wrapped_shape.h"
#include "api/handlers/layers/query_crs.h"
#include "api/handlers/request/box_option.h"
#include "core/space/box.h"

/* A side is curved in another system, and is followed there in this many straight steps. */
#define SIDE_STEPS ((size_t)256)
/* A box that crosses a projection's seam is halved this often, to leave out a strip of a few millimetres. */
#define SEAM_HALVINGS 32

trigon_status bbox_read(trigon_context *context, const region_layer *layer, const coordinate_system *crs,
                        const char *text, trigon_box *box) {
    TRY(box_option_parse(context, text, box));
    if (box->min.y > box->max.y)
        return REFUSE(context, PROBLEM_BAD_OPTION, NULL, "`bbox` has its south, %g, above its north, %g",
                      box->min.y, box->max.y);
    if (box->min.x > box->max.x && (!layer->wraps || crs_kind_of(crs) == CRS_PROJECTED))
        return REFUSE(context, PROBLEM_BAD_OPTION, NULL,
                      "`bbox` has its west, %g, beyond its east, %g; that needs degrees, and a layer with "
                      "`antimeridian=wrap`",
                      box->min.x, box->max.x);
    return TRIGON_OK;
}

/* Brings a box of degrees within -180 to 180, and returns in how many parts. */
static size_t split_at_antimeridian(trigon_box box, trigon_box parts[2]) {
    bool goes_round = box.max.x - box.min.x >= TURN;
    double west = goes_round ? -HALF_TURN : wrap_longitude(box.min.x);
    double east = goes_round ? HALF_TURN : wrap_longitude(box.max.x);
    double south = fmax(box.min.y, -POLE), north = fmin(box.max.y, POLE);
    parts[0] = (trigon_box){{west, south}, {west <= east ? east : HALF_TURN, north}};
    parts[1] = (trigon_box){{-HALF_TURN, south}, {east, north}};
    return south > north ? 0 : west <= east ? 1 : 2;
}

/* A point of the box's outline, which has `steps` on each side. */
static trigon_point outline_point(trigon_box box, size_t steps, size_t step) {
    const trigon_point corners[] = {box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}};
    trigon_point from = corners[step / steps % 4], to = corners[(step / steps + 1) % 4];
    double share = (double)(step % steps) / (double)steps;
    return (trigon_point){from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)};
}

/* A projection may fail or fold far from its area, so a box is first cut down to the layer's surroundings, as
 * those lie in the box's system. They are unbounded if the layer's outline does not convert in one piece. */
static trigon_status find_surroundings(trigon_context *context, const region_layer *layer,
                                       coordinate_system *crs, trigon_box *found) {
    SCOPED_CONVERTER crs_converter *converter = NULL;
    TRY(converter_acquire(context, layer_effective_crs(layer), crs, &converter));
    trigon_box box = BOX_EMPTY;
    for (size_t step = 0; step < 4 * SIDE_STEPS; step++) {
        trigon_point point = converter_map(converter, outline_point(layer->box, SIDE_STEPS, step));
        if (isnan(point.x))
            return TRIGON_OK;
        box = box_add(box, point);
    }
    if (box.max.x - box.min.x < HALF_TURN)
        *found = box_widen(box, SLACK + (box.max.x - box.min.x + box.max.y - box.min.y) / 64);
    return context_spend(context, 4 * SIDE_STEPS * CONVERTER_STEPS);
}

/* Whether an outline leaves one side of a projection's map and comes back at the other. */
static bool jumps(const trigon_point *points, size_t count) {
    trigon_box box = box_of_points(points, count);
    double size = fmax(1, fmax(box.max.x - box.min.x, box.max.y - box.min.y));
    for (size_t index = 1; index < count; index++)
        if (fabs(points[index].x - points[index - 1].x) > size / 2)
            return true;
    return false;
}

/* The degrees of longitude that an outline spans, once it is unrolled. */
static double unrolled_width(const trigon_point *points, size_t count) {
    double x = 0, west = 0, east = 0;
    for (size_t index = 1; index < count; index++) {
        x += wrap_longitude(points[index].x - points[index - 1].x);
        west = fmin(west, x);
        east = fmax(east, x);
    }
    return east - west;
}

/* A box with no area is a path. One that goes twice round the globe, as a web map's view may, becomes the
 * band of its latitudes. One that crosses the seam of the layer's map is not added, and sets *crosses_seam.
 */
static trigon_status add_box(trigon_context *context, const region_layer *layer, crs_converter *converter,
                             trigon_box box, geometry_set *set, bool *crosses_seam) {
    bool has_area = box.min.x < box.max.x && box.min.y < box.max.y;
    geometry_chains *chains = has_area ? &set->rings : &set->paths;
    size_t steps = converter ? SIDE_STEPS : 1, first = chains->points.count, count = 4 * steps + 1;
    for (size_t step = 0; step < count; step++)
        TRY(VECTOR_PUSH(context, &chains->points, outline_point(box, steps, step)));
    trigon_point *points = chains->points.items + first;
    TRY(converter_apply(context, converter, points, count, NULL));
    *crosses_seam = converter && crs_kind_of(layer->crs) == CRS_PROJECTED && jumps(points, count);
    if (*crosses_seam) {
        chains->points.count = first;
        return TRIGON_OK;
    }
    if (converter && layer_effective_crs(layer)->kind == CRS_DEGREES &&
        unrolled_width(points, count) >= 2 * TURN - SLACK) {
        trigon_box band = box_of_points(points, count);
        band = (trigon_box){{-HALF_TURN, band.min.y}, {HALF_TURN, band.max.y}};
        for (chains->points.count = first; chains->points.count < first + 5; chains->points.count++)
            chains->points.items[chains->points.count] = outline_point(band, 1, chains->points.count - first);
    }
    TRY(geometry_end_chain(context, chains));
    return has_area ? geometry_end_polygon(context, set) : TRIGON_OK;
}

/* Finds a seam that runs north and south by bisection, and adds what lies on either side. */
static trigon_status add_around_seam(trigon_context *context, const region_layer *layer,
                                     crs_converter *converter, trigon_box box, geometry_set *set) {
    bool crosses;
    TRY(add_box(context, layer, converter, box, set, &crosses));
    for (int round = 0; crosses && round < SEAM_HALVINGS; round++) {
        trigon_box west = box, east = box;
        bool west_crosses, east_crosses;
        west.max.x = east.min.x = box_centre(box).x;
        TRY(add_box(context, layer, converter, west, set, &west_crosses));
        TRY(add_box(context, layer, converter, east, set, &east_crosses));
        if (west_crosses && east_crosses)
            return REFUSE(
                context, PROBLEM_UNUSABLE, NULL,
                "`bbox` crosses the edge of the layer's map; send it in the layer's coordinate system");
        crosses = west_crosses || east_crosses;
        box = west_crosses ? west : east;
    }
    return TRIGON_OK;
}

static trigon_status lay_box(trigon_context *context, const region_layer *layer, coordinate_system *crs,
                             crs_converter *converter, trigon_box box, geometry_set *set) {
    trigon_box parts[2] = {box}, near = {{-INFINITY, -INFINITY}, {INFINITY, INFINITY}};
    bool is_degrees = converter ? crs->kind == CRS_DEGREES : layer->wraps;
    size_t count = layer->box.min.x > layer->box.max.x ? 0
                   : is_degrees                        ? split_at_antimeridian(box, parts)
                                                       : 1;
    if (count > 0 && converter && is_degrees && crs_kind_of(layer->crs) == CRS_PROJECTED)
        TRY(find_surroundings(context, layer, crs, &near));
    TRY(geometry_set_begin(context, set));
    for (const trigon_box *part = parts; part < parts + count; part++)
        if (boxes_meet(*part, near))
            TRY(add_around_seam(context, layer, converter,
                                (trigon_box){{fmax(part->min.x, near.min.x), fmax(part->min.y, near.min.y)},
                                             {fmin(part->max.x, near.max.x), fmin(part->max.y, near.max.y)}},
                                set));
    return geometry_end_region(context, set, &(geometry_feature){0});
}

static trigon_status collide_set(trigon_context *context, const region_layer *layer, const geometry_set *set,
                                 trigon_matches *matches) {
    trigon_shape_maker *maker = NULL;
    trigon_shape *shape = NULL;
    trigon_regions regions = geometry_set_regions(set);
    trigon_paths paths = {set->paths.points.items, set->paths.starts.items, set->paths.starts.count - 1};
    TRY(trigon_shape_maker_create(context, &maker));
    trigon_status status = trigon_shape_create(context, maker, &regions, &paths, &shape);
    trigon_shape_maker_destroy(maker);
    if (status == TRIGON_OK)
        status = layer_collide(context, layer, &(trigon_body){.shape = shape}, 1, matches);
    trigon_shape_release(shape);
    return status;
}

trigon_status bbox_find_regions(api_call *call, const region_layer *layer, coordinate_system *crs,
                                trigon_box box, trigon_matches *matches) {
    trigon_context *context = call->context;
    SCOPED_CONVERTER crs_converter *converter = NULL;
    SCOPED_BY(geometry_set_free) geometry_set set = {0};
    SCOPED_BY(geometry_set_free) geometry_set wrapped = {0};
    TRY(query_crs_acquire(call, crs, layer_effective_crs(layer), &converter));
    TRY(lay_box(context, layer, crs, converter, box, &set));
    bool wraps = converter && layer_effective_crs(layer)->kind == CRS_DEGREES;
    if (wraps)
        TRY(wrap_shape(context, &set, &wrapped));
    TRY(collide_set(context, layer, wraps ? &wrapped : &set, matches));
    if (box_fits_degrees(box) && query_crs_suspects_degrees(layer, crs) &&
        (converter || !boxes_meet(box, layer->box)))
        call_warn(call, "looks_like_degrees",
                  "`bbox` fits longitude and latitude, but was read as projected; if it is in degrees, send "
                  "crs=EPSG:4326");
    return TRIGON_OK;
}
