#include "api/catalog/layers/upload.h"
#include "api/base/number.h"
#include "api/base/stage_timer.h"
#include "api/catalog/layers/batches.h"
#include "api/catalog/layers/ids.h"
#include "api/catalog/segments/feature.h"
#include "api/formats/geometry/declared_crs.h"
#include "api/formats/json/values.h"

#include <xxhash.h>

typedef struct {
    upload_options options;
    segment_builder builder;
    batch_list batches;
    size_t count;
    uint64_t hash; /* of the regions in the batches */
    key_list missing_ids;
    const char *first_feature;
    region_reader read;
    const void *source;
    coordinate_system *crs; /* the source's, once that is known */
    bool has_discs;
} layer_uploader;

static void uploader_free(layer_uploader *upload) {
    builder_free(&upload->builder);
    batches_free(&upload->batches);
    converter_release(&upload->builder.converter);
    converter_release(&upload->builder.to_degrees);
    crs_release(&upload->crs);
}

static trigon_status end_batch(trigon_context *context, layer_uploader *upload, bool is_last) {
    if (upload->builder.keys.count == 0)
        return TRIGON_OK;
    SCOPED char *block = NULL;
    SCOPED text_buffer scratch = {.context = context};
    segment_contents contents;
    TRY(builder_finish(context, &upload->builder, &contents, &block));
    for (uint32_t region = 0; upload->builder.keeps_geometry && region < contents_count(&contents);
         region++) {
        uint64_t hash;
        TRY(feature_hash(&contents, region, &scratch, &hash));
        upload->hash = XXH3_64bits_withSeed(&hash, sizeof hash, upload->hash);
    }
    return batches_add(context, &upload->batches, &contents, &block, is_last);
}

/* *id is absent where the region's position serves as its id. */
static trigon_status choose_id(trigon_context *context, layer_uploader *upload,
                               const geometry_feature *feature, text_span *id) {
    *id = feature->id;
    if (upload->options.id_property) {
        text_span value;
        TRY(json_get_member(context, feature->properties, upload->options.id_property, &value));
        if (value.data && *value.data != 'n')
            *id = value;
        else
            key_list_add(&upload->missing_ids, upload->count);
    }
    if (!id->data || id_is_allowed(*id))
        return TRIGON_OK;
    json_scanner scanner = json_scan(context, id->data);
    return json_refuse(&scanner, "a string or a number as an id");
}

static trigon_status skip_region(trigon_context *context, const geometry_set *set, void *data) {
    (void)set;
    (void)data;
    return context_check(context);
}

/* GeoJSON may declare its system after its features, so a source that has declared none yet is read through
 * once more. */
static trigon_status find_crs_early(trigon_context *context, layer_uploader *upload,
                                    const geometry_set *set) {
    SCOPED_BY(geometry_set_free) geometry_set whole = {.consume = skip_region};
    if (!upload->crs && !set->crs)
        TRY(upload->read(context, upload->source, &whole));
    if (!upload->crs)
        TRY(declared_crs_find(context, set->crs ? set : &whole, &upload->crs));
    return TRIGON_OK;
}

/* A source with no system counts as longitude and latitude. */
static trigon_status begin_converting(trigon_context *context, layer_uploader *upload,
                                      const geometry_set *set) {
    TRY(find_crs_early(context, upload, set));
    if (upload->crs && upload->crs->kind == CRS_UNKNOWN)
        return REFUSE(
            context, PROBLEM_UNUSABLE, NULL,
            "the file declares the coordinate system `%.60s`, which PROJ does not know; name it in `crs`",
            upload->crs->name);
    TRY(converter_acquire(context, upload->crs ? upload->crs : &crs_wgs84, upload->options.to_crs,
                          &upload->builder.converter));
    if (upload->options.is_ballpark)
        *upload->options.is_ballpark = converter_is_ballpark(upload->builder.converter);
    return TRIGON_OK;
}

/* Discs are placed on the earth as they come. A first one that fits degrees spares the second reading. */
static trigon_status begin_discs(trigon_context *context, layer_uploader *upload, const geometry_set *set) {
    upload->has_discs = true;
    if (!upload->options.to_crs && (set->crs || !point_fits_degrees(*set->paths.points.items)))
        TRY(find_crs_early(context, upload, set));
    coordinate_system *crs = upload->options.to_crs ? upload->options.to_crs : upload->crs;
    return crs_kind_of(crs) == CRS_PROJECTED
               ? converter_acquire(context, crs, &crs_wgs84, &upload->builder.to_degrees)
               : TRIGON_OK;
}

static trigon_status take_region(trigon_context *context, const geometry_set *set, void *data) {
    layer_uploader *upload = data;
    const geometry_feature *feature = set->features.items;
    if (upload->count == LIMIT_LAYER_REGIONS)
        return REFUSE(context, PROBLEM_OVER_LIMIT, feature->at, "a layer may have at most %d regions",
                      LIMIT_LAYER_REGIONS);
    if (upload->count == 0 && upload->options.to_crs)
        TRY(begin_converting(context, upload, set));
    if (!upload->has_discs && disc_is_given(set, upload->options.radii))
        TRY(begin_discs(context, upload, set));
    upload->first_feature = upload->count ? upload->first_feature : feature->at;
    char position[NUMBER_MAX_BYTES];
    text_span id;
    TRY(choose_id(context, upload, feature, &id));
    if (!id.data)
        id = text_between(position, number_format_whole(position, (unsigned)upload->count));
    if (builder_size(&upload->builder) >= upload->batches.manager->most_bytes)
        TRY(end_batch(context, upload, false));
    return builder_add(context, &upload->builder, set, upload->count++, id);
}

trigon_status layer_upload(trigon_context *context, segment_manager *manager, region_reader read,
                           const void *source, upload_options options, region_layer **created) {
    SCOPED_BY(uploader_free)
    layer_uploader upload = {
        options,
        {.wraps = options.wraps, .keeps_geometry = !options.is_for_points, .radii = options.radii},
        {.manager = manager, .home = options.home},
        .hash = options.wraps,
        .read = read,
        .source = source,
        .crs = crs_retain(options.crs)};
    {
        SCOPED_BY(geometry_set_free)
        geometry_set set = {.keeps_heights = true, .consume = take_region, .consumer_data = &upload};
        TRY(read(context, source, &set));
        if (!options.crs && !options.ignores_declared_crs) {
            crs_release(&upload.crs);
            upload.crs = NULL;
            TRY(declared_crs_find(context, &set, &upload.crs));
        }
    }
    if (upload.count > 0 && upload.missing_ids.count == upload.count)
        return REFUSE(context, PROBLEM_UNUSABLE, upload.first_feature,
                      "id_property is `%.60s`, but no Feature has that property", options.id_property);
    if (upload.has_discs && !upload.builder.to_degrees && !options.to_crs &&
        crs_kind_of(upload.crs) == CRS_PROJECTED)
        return REFUSE(
            context, PROBLEM_UNUSABLE, NULL,
            "the file declares its projection after its circles; put it first, or name it in `crs`");
    stage_timer_enter(API_COMPUTE);
    TRY(end_batch(context, &upload, true));
    TRY(batches_finish(context, &upload.batches, &upload.builder));
    size_t segments = upload.batches.segments.count;
    SCOPED_LAYER region_layer *layer = NULL;
    TRY(layer_create(context, segments, &layer));
    for (size_t index = 0; index < segments; index++)
        layer_add_segment(layer, upload.batches.segments.items[index])->is_clustered = segments > 1;
    layer->next_key = upload.count;
    layer->wraps = options.wraps;
    layer->missing_ids = upload.missing_ids;
    layer_count_up(layer);
    if (options.to_crs && !upload.crs && !upload.builder.converter && !box_fits_degrees(layer->box))
        return REFUSE(
            context, PROBLEM_UNUSABLE, NULL,
            "the file declares no coordinate system, and is not in longitude and latitude; name its "
            "system in `crs`");
    layer->crs = crs_retain(options.to_crs ? options.to_crs : upload.crs);
    if (layer->crs)
        upload.hash = XXH3_64bits_withSeed(layer->crs->name, strlen(layer->crs->name), upload.hash);
    TRY(ids_find_duplicates(context, layer));
    catalog_item_stamp(&layer->item, XXH3_64bits(&upload.hash, sizeof upload.hash));
    *created = TAKE(layer);
    return TRIGON_OK;
}
