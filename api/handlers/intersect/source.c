#include "api/handlers/intersect/source.h"
#include "api/catalog/layers/kind.h"
#include "api/catalog/segments/properties.h"
#include "api/formats/geometry/reader.h"
#include "api/formats/geometry/wrapped_shape.h"
#include "api/formats/json/values.h"
#include "api/handlers/layers/query_crs.h"
#include "api/handlers/request/resource.h"

/* In vertices: what a batch holds, what any feature counts for besides its own, and what a disc does. */
enum {
    BATCH_WEIGHT = 16384,
    FEATURE_WEIGHT = 4,
    DISC_WEIGHT = 256
};

void source_free(feature_source *source) {
    geometry_set_free(&source->set);
    layer_release(&source->stored);
    VECTOR_FREE(&source->handles);
    VECTOR_FREE(&source->batch_starts);
    crs_release(&source->crs);
    crs_release(&source->reply_crs);
}

trigon_status source_find_layer(api_call *call, const char *name, feature_source *source) {
    api_call named = *call;
    catalog_item *item = NULL;
    TRY(call_set_name(&named, text_of(name)));
    TRY(resource_find_to_read(&named, &layers_kind, &item));
    source->stored = (region_layer *)item;
    for (size_t index = call->warning_count; index < named.warning_count; index++)
        call_warn(call, named.warnings[index].code, named.warnings[index].detail);
    return layer_begin_read(call->context, source->stored);
}

static trigon_status list_handles(trigon_context *context, feature_source *source) {
    SCOPED layer_cursor cursor = {.layer = source->stored};
    TRY(context_spend(context, source->stored->region_count));
    TRY(VECTOR_RESIZE(context, &source->handles, source->stored->region_count));
    TRY(layer_cursor_add_all(context, &cursor));
    for (size_t index = 0; index < source->handles.count; index++)
        TRY(layer_cursor_next(context, &cursor, &source->handles.items[index]));
    return TRIGON_OK;
}

static bool is_disc(const feature_source *source, size_t feature) {
    const geometry_set *set = &source->set;
    const geometry_feature *given = &set->features.items[feature];
    const uint32_t *paths = set->region_paths.items + feature, *polygons = set->region_starts.items + feature;
    return (source->radii.is_given || given->radius.data || given->radius_m.data) &&
           polygons[0] == polygons[1] &&
           set->paths.starts.items[paths[1]] - set->paths.starts.items[paths[0]] == 1;
}

static size_t weight_of(const feature_source *source, size_t feature) {
    if (source->stored) {
        region_place place = layer_place(source->stored, source->handles.items[feature]);
        return contents_disc(place.contents, place.region)
                   ? DISC_WEIGHT
                   : place.contents->given_vertices.items[place.region];
    }
    const geometry_set *set = &source->set;
    const uint32_t *paths = set->region_paths.items + feature, *polygons = set->region_starts.items + feature;
    const uint32_t *rings = set->polygon_starts.items, *starts = set->rings.starts.items;
    if (is_disc(source, feature))
        return DISC_WEIGHT;
    return (size_t)starts[rings[polygons[1]]] - starts[rings[polygons[0]]] +
           set->paths.starts.items[paths[1]] - set->paths.starts.items[paths[0]];
}

static trigon_status cut_batches(trigon_context *context, feature_source *source) {
    size_t weight = BATCH_WEIGHT;
    for (size_t feature = 0; feature < source->count; feature++) {
        if (weight >= BATCH_WEIGHT) {
            TRY(VECTOR_PUSH(context, &source->batch_starts, (uint32_t)feature));
            weight = 0;
        }
        weight += FEATURE_WEIGHT + weight_of(source, feature);
    }
    return VECTOR_PUSH(context, &source->batch_starts, (uint32_t)source->count);
}

/* A layer with no known system takes the option's, or else degrees if they fit. As with a geometry's own
 * system, nothing is converted where both layers may be in the same small plane. */
static coordinate_system *system_of_stored(const region_layer *stored, const region_layer *target,
                                           coordinate_system *given) {
    bool is_known = crs_kind_of(stored->crs) != CRS_UNKNOWN;
    if (!is_known && given)
        return given;
    if (crs_kind_of(target->crs) != CRS_UNKNOWN)
        return layer_effective_crs(stored);
    return is_known && layer_effective_crs(target) && !box_fits_degrees(stored->box) ? stored->crs : NULL;
}

static void warn_of_systems(api_call *call, const region_layer *target, const feature_source *source,
                            trigon_box box) {
    coordinate_system *system = layer_effective_crs(target);
    bool is_converted = source->crs && !crs_equal(source->crs, system);
    if (is_converted || box.min.x > box.max.x || boxes_meet(box, target->box))
        return;
    if (box_fits_degrees(box) && query_crs_suspects_degrees(target, source->crs))
        query_crs_warn_of_degrees(call);
    else if (!box_fits_degrees(box) && crs_kind_of(system) == CRS_DEGREES && !target->wraps &&
             target->region_count > 0)
        call_warn(
            call, "out_of_range",
            "the features miss the layer, and cannot be longitude and then latitude as it can; if they are "
            "in another system, name it in `crs`");
}

trigon_status source_prepare(api_call *call, const region_layer *target, const char *crs,
                             feature_source *source) {
    trigon_context *context = call->context;
    const region_layer *stored = source->stored;
    trigon_box box = stored ? stored->box : geometry_set_extent(&source->set);
    source->count = stored ? stored->region_count : source->set.features.count;
    TRY(query_crs_from_option(context, target, "crs", crs, &source->reply_crs));
    if (stored)
        TRY(list_handles(context, source));
    else if (!crs)
        TRY(query_crs_from_geometry(context, target, &source->set, box, &source->reply_crs));
    source->crs =
        crs_retain(stored ? system_of_stored(stored, target, source->reply_crs) : source->reply_crs);
    source->wraps =
        target->wraps || (stored && stored->wraps && crs_kind_of(layer_effective_crs(target)) == CRS_DEGREES);
    SCOPED_CONVERTER crs_converter *converter = NULL;
    TRY(query_crs_acquire(call, source->crs, layer_effective_crs(target), &converter));
    warn_of_systems(call, target, source, box);
    return cut_batches(context, source);
}

trigon_status source_label(const feature_source *source, size_t feature, text_buffer *room, text_span *label,
                           bool *lacks_property) {
    region_place place =
        source->stored ? layer_place(source->stored, source->handles.items[feature]) : (region_place){0};
    room->size = 0;
    if (source->id_property) {
        if (place.contents) {
            properties_write(place.contents, place.region, room);
            TRY(text_seal(room, CONTENTS_PADDING));
        }
        text_span properties = place.contents ? (text_span){room->data, room->size}
                                              : source->set.features.items[feature].properties;
        TRY(json_get_member(room->context, properties, source->id_property, label));
        if (label->data && id_is_allowed(*label))
            return TRIGON_OK;
        *lacks_property = true;
        room->size = 0;
    }
    *label =
        place.contents ? contents_id(place.contents, place.region) : source->set.features.items[feature].id;
    if (!label->data) {
        text_add_integer(room, feature);
        *label = (text_span){room->data, room->size};
    }
    return room->status;
}

void feature_batch_free(feature_batch *batch) {
    geometry_set_free(&batch->set);
    VECTOR_FREE(&batch->discs);
}

static trigon_status copy_chains(trigon_context *context, const trigon_point *points, const uint32_t *starts,
                                 const uint32_t range[2], geometry_chains *chains) {
    for (uint32_t chain = range[0]; chain < range[1]; chain++) {
        size_t count = starts[chain + 1] - starts[chain];
        TRY(VECTOR_APPEND(context, &chains->points, points + starts[chain], count));
        TRY(geometry_end_chain(context, chains));
    }
    return TRIGON_OK;
}

static trigon_status copy_polygons(trigon_context *context, trigon_regions regions, size_t region,
                                   geometry_set *set) {
    for (uint32_t polygon = regions.region_starts[region]; polygon < regions.region_starts[region + 1];
         polygon++) {
        TRY(copy_chains(context, regions.points, regions.ring_starts, regions.polygon_starts + polygon,
                        &set->rings));
        TRY(geometry_end_polygon(context, set));
    }
    return TRIGON_OK;
}

static trigon_status add_disc(trigon_context *context, region_disc disc, feature_batch *batch) {
    disc.region = (uint32_t)batch->set.features.count;
    return VECTOR_PUSH(context, &batch->discs, disc);
}

/* Lines, and polygons as they were before wrapping, are only in a region's GeoJSON. */
static trigon_status copy_stored(trigon_context *context, region_place place, crs_converter *converter,
                                 feature_batch *batch) {
    const region_disc *stored_disc = contents_disc(place.contents, place.region);
    text_span geometry = contents_geometry(place.contents, place.region);
    if (geometry.data) {
        json_scanner scanner = json_scan(context, geometry.data);
        TRY(geometry_read(&scanner, &batch->set));
        batch->set.features.items[batch->set.features.count - 1] = (geometry_feature){0};
        return TRIGON_OK;
    }
    if (stored_disc) {
        region_disc disc = *stored_disc;
        TRY(disc_convert(context, converter, contents_id(place.contents, place.region), NULL, &disc));
        TRY(add_disc(context, disc, batch));
    }
    TRY(copy_polygons(context, contents_regions(place.contents, place.region, place.region + 1), 0,
                      &batch->set));
    return geometry_end_region(context, &batch->set, &(geometry_feature){0});
}

static trigon_status copy_given(trigon_context *context, const feature_source *source, size_t feature,
                                disc_target target, feature_batch *batch) {
    const geometry_set *set = &source->set;
    const uint32_t *paths = set->region_paths.items + feature;
    if (is_disc(source, feature)) {
        geometry_set point = {.features.items = &set->features.items[feature],
                              .paths.points.items =
                                  &set->paths.points.items[set->paths.starts.items[*paths]]};
        SCOPED text_buffer room = {.context = context};
        text_span label;
        region_disc disc;
        TRY(source_label(source, feature, &room, &label, &(bool){false}));
        TRY(disc_read(context, &point, &source->radii, target, label, &disc));
        TRY(add_disc(context, disc, batch));
    } else {
        TRY(copy_polygons(context, geometry_set_regions(set), feature, &batch->set));
        TRY(copy_chains(context, set->paths.points.items, set->paths.starts.items, paths, &batch->set.paths));
    }
    return geometry_end_region(context, &batch->set, &set->features.items[feature]);
}

static trigon_status convert_from(trigon_context *context, crs_converter *converter, geometry_chains *chains,
                                  size_t first, const char *at) {
    size_t count = chains->points.count - first;
    return converter && count ? converter_apply(context, converter, chains->points.items + first, count, at)
                              : TRIGON_OK;
}

static trigon_features features_of(const geometry_set *set, size_t first, size_t end) {
    trigon_regions regions = geometry_set_regions(set);
    regions.region_starts += first;
    regions.region_count = end - first;
    return (trigon_features){regions, set->paths.points.items, set->paths.starts.items,
                             set->region_paths.items + first};
}

/* Succeeds if no feature is a disc, and if stored ones are plain polygons in a row in one segment. */
static bool borrow_features(const feature_source *source, size_t first, size_t end,
                            trigon_features *features) {
    if (!source->stored) {
        for (size_t feature = first; feature < end; feature++)
            if (is_disc(source, feature))
                return false;
        *features = features_of(&source->set, first, end);
        return true;
    }
    const uint32_t *handles = source->handles.items + first;
    region_place place = layer_place(source->stored, *handles);
    if (place.contents->discs.count > 0 || place.region + end - first > contents_count(place.contents))
        return false;
    for (size_t step = 0; step < end - first; step++)
        if (handles[step] != *handles + step ||
            place.contents->forms.items[place.region + step] == FORM_OTHER)
            return false;
    *features = (trigon_features){
        .regions = contents_regions(place.contents, place.region, place.region + end - first)};
    return true;
}

static trigon_status copy_features(trigon_context *context, const feature_source *source, size_t end,
                                   disc_target target, feature_batch *batch) {
    geometry_set *set = &batch->set;
    TRY(geometry_set_begin(context, set));
    for (size_t feature = batch->first; feature < end; feature++) {
        size_t ring_points = set->rings.points.count, path_points = set->paths.points.count;
        if (source->stored)
            TRY(copy_stored(context, layer_place(source->stored, source->handles.items[feature]),
                            target.converter, batch));
        else
            TRY(copy_given(context, source, feature, target, batch));
        TRY(convert_from(context, target.converter, &set->rings, ring_points, source_place(source, feature)));
        TRY(convert_from(context, target.converter, &set->paths, path_points, source_place(source, feature)));
    }
    if (!source->wraps)
        return TRIGON_OK;
    SCOPED_BY(geometry_set_free) geometry_set unwrapped = *set;
    *set = (geometry_set){0};
    return wrap_shape(context, &unwrapped, set);
}

trigon_status source_read_batch(trigon_context *context, const feature_source *source, size_t number,
                                disc_target target, feature_batch *batch) {
    size_t end = source->batch_starts.items[number + 1];
    batch->first = source->batch_starts.items[number];
    if (!target.converter && !source->wraps && borrow_features(source, batch->first, end, &batch->features))
        return TRIGON_OK;
    TRY(copy_features(context, source, end, target, batch));
    batch->features = features_of(&batch->set, 0, end - batch->first);
    return TRIGON_OK;
}
