#include "api/catalog/segments/builder.h"
#include "api/formats/geometry/antimeridian.h"
#include "api/formats/geometry/normal.h"
#include "api/formats/json/scanner.h"
#include "core/exact/coordinates.h"

/* The arrays and objects round a Feature's members in a FeatureCollection. A layer that is downloaded must
 * not be too deep to upload again. */
#define MEMBER_DEPTH 3

/* A region's polygons as they arrive. The heights are NULL, or have an item for each of the view's points. */
typedef struct {
    trigon_regions view;
    const double *heights;
} polygon_source;

static trigon_status push_end(trigon_context *context, index_vector *starts, size_t end) {
    if (starts->count == 0)
        TRY(VECTOR_PUSH(context, starts, 0));
    return VECTOR_PUSH(context, starts, (uint32_t)end);
}

/* Gives the points that have no height yet NaN. */
static trigon_status fill_heights(trigon_context *context, segment_builder *builder) {
    TRY(VECTOR_RESERVE(context, &builder->heights, builder->points.count));
    while (builder->heights.count < builder->points.count)
        builder->heights.items[builder->heights.count++] = NAN;
    return TRIGON_OK;
}

static bool same_height(double a, double b) {
    return a == b || (isnan(a) && isnan(b));
}

static trigon_status add_ring(trigon_context *context, segment_builder *builder, polygon_source source,
                              uint32_t ring) {
    size_t start = source.view.ring_starts[ring], count = source.view.ring_starts[ring + 1] - start;
    if (count == 0)
        return push_end(context, &builder->ring_starts, builder->points.count);
    const trigon_point *points = source.view.points + start;
    const double *heights = source.heights ? source.heights + start : NULL;
    bool is_open = count == 1 || !point_equal(points[0], points[count - 1]) ||
                   (heights && !same_height(heights[0], heights[count - 1]));
    if (heights) {
        TRY(fill_heights(context, builder));
        TRY(VECTOR_APPEND(context, &builder->heights, heights, count));
        if (is_open)
            TRY(VECTOR_PUSH(context, &builder->heights, *heights));
    }
    TRY(VECTOR_RESERVE(context, &builder->points, builder->points.count + count + 1));
    trigon_point *to = builder->points.items + builder->points.count;
    for (size_t index = 0; index < count; index++)
        to[index] = point_flush(points[index]);
    to[count] = to[0];
    builder->points.count += is_open ? count + 1 : count;
    TRY(context_spend(context, count));
    return push_end(context, &builder->ring_starts, builder->points.count);
}

static trigon_status add_polygons(trigon_context *context, segment_builder *builder, polygon_source source) {
    if (builder->ring_starts.count == 0)
        TRY(VECTOR_PUSH(context, &builder->ring_starts, 0));
    if (builder->polygon_starts.count == 0)
        TRY(VECTOR_PUSH(context, &builder->polygon_starts, 0));
    const uint32_t *rings = source.view.polygon_starts;
    for (uint32_t polygon = source.view.region_starts[0]; polygon < source.view.region_starts[1]; polygon++) {
        for (uint32_t ring = rings[polygon]; ring < rings[polygon + 1]; ring++)
            TRY(add_ring(context, builder, source, ring));
        TRY(push_end(context, &builder->polygon_starts, builder->ring_starts.count - 1));
    }
    return push_end(context, &builder->region_starts, builder->polygon_starts.count - 1);
}

/* `geometry` is absent unless the form is FORM_OTHER. */
static trigon_status end_region(trigon_context *context, segment_builder *builder, uint64_t key, text_span id,
                                size_t vertices, geometry_form form, text_span geometry) {
    TRY(VECTOR_PUSH(context, &builder->keys, key));
    TRY(VECTOR_PUSH(context, &builder->given_vertices, (uint32_t)vertices));
    TRY(VECTOR_PUSH(context, &builder->forms, (uint8_t)form));
    TRY(VECTOR_APPEND(context, &builder->ids, id.data, id.size));
    TRY(push_end(context, &builder->id_starts, builder->ids.count));
    builder->longest_id = id.size > builder->longest_id ? id.size : builder->longest_id;
    if (form != FORM_OTHER && builder->geometry_starts.count == 0)
        return TRIGON_OK;
    while (builder->geometry_starts.count < builder->keys.count)
        TRY(VECTOR_PUSH(context, &builder->geometry_starts, 0));
    TRY(VECTOR_APPEND(context, &builder->geometries, geometry.data, geometry.size));
    return push_end(context, &builder->geometry_starts, builder->geometries.count);
}

static size_t count_heights(const double *heights, size_t first, size_t end) {
    size_t count = 0;
    for (size_t index = first; heights && index < end; index++)
        count += isnan(heights[index]) ? 0 : 1;
    return count;
}

/* Whether a polygon's JSON holds only its type and the numbers that were read. Commas tell: there is one
 * after the type and one between any two numbers, and a foreign member, a null or a fourth coordinate adds
 * more. */
static bool has_only_numbers(text_span geometry, size_t numbers) {
    if (*geometry.data != '{' && *geometry.data != '[')
        return true;
    size_t commas = *geometry.data == '[';
    for (size_t index = 0; index < geometry.size; index++)
        commas += geometry.data[index] == ',';
    return commas == numbers;
}

/* Whether wrapping and flushing leave every ring as it was given. */
static bool is_unchanged(const geometry_set *given, const geometry_set *laid) {
    size_t count = given->rings.points.count;
    const trigon_point *points = given->rings.points.items;
    bool same = laid->rings.points.count == count && laid->rings.starts.count == given->rings.starts.count;
    for (size_t index = 0; same && index < count; index++) {
        trigon_point point = point_flush(laid->rings.points.items[index]);
        /* Bits are compared, since -0 must differ from 0. */
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c)
        same = memcmp(&point, &points[index], sizeof point) == 0;
    }
    return same;
}

/* Leaves the geometry's GeoJSON in the scratch text. */
static trigon_status write_geometry(trigon_context *context, segment_builder *builder, text_span source) {
    builder->text.context = context;
    if (*source.data == '{')
        TRY(json_skip(&(json_scanner){context, source.data, MEMBER_DEPTH, false}, NULL));
    return geometry_write_normal(source, builder->converter, &builder->text);
}

static trigon_status add_region(trigon_context *context, segment_builder *builder, const geometry_set *set,
                                uint64_t key, text_span id) {
    const geometry_feature *feature = set->features.items;
    const geometry_set *laid = builder->wraps ? &builder->wrapped : set;
    if (builder->wraps) {
        geometry_set_clear(&builder->wrapped);
        TRY(antimeridian_wrap(context, set, &builder->wrapped));
    }
    size_t vertices = set->rings.points.count, heights = count_heights(set->rings.heights.items, 0, vertices);
    geometry_form form = builder->keeps_geometry ? set->form : FORM_NONE;
    if ((form == FORM_POLYGON || form == FORM_MULTIPOLYGON) &&
        !(has_only_numbers(feature->geometry, 2 * vertices + heights) && is_unchanged(set, laid)))
        form = FORM_OTHER;
    builder->text.size = 0;
    if (form == FORM_OTHER)
        TRY(write_geometry(context, builder, feature->geometry));
    bool keeps_heights = heights > 0 && form != FORM_NONE && form != FORM_OTHER;
    TRY(add_polygons(
        context, builder,
        (polygon_source){geometry_set_regions(laid), keeps_heights ? set->rings.heights.items : NULL}));
    TRY(properties_add_json(context, &builder->properties, feature->properties,
                            builder->keeps_geometry ? MEMBER_DEPTH : 0));
    return end_region(context, builder, key, id, vertices, form,
                      (text_span){builder->text.data, builder->text.size});
}

static trigon_status push_disc(trigon_context *context, segment_builder *builder, region_disc disc) {
    disc.region = (uint32_t)builder->keys.count;
    return VECTOR_PUSH(context, &builder->discs, disc);
}

static trigon_status add_disc(trigon_context *context, segment_builder *builder, const geometry_set *set,
                              uint64_t key, text_span id) {
    region_disc disc;
    TRY(disc_read(context, set, builder->radii,
                  (disc_target){builder->converter, builder->to_degrees, builder->wraps}, id, &disc));
    TRY(push_disc(context, builder, disc));
    TRY(add_polygons(context, builder, (polygon_source){geometry_set_regions(set), NULL}));
    TRY(properties_add_json(context, &builder->properties, set->features.items->properties,
                            builder->keeps_geometry ? MEMBER_DEPTH : 0));
    return end_region(context, builder, key, id, 1, FORM_NONE, (text_span){0});
}

trigon_status builder_add(trigon_context *context, segment_builder *builder, const geometry_set *set,
                          uint64_t key, text_span id) {
    if (disc_is_given(set, builder->radii))
        return add_disc(context, builder, set, key, id);
    if (!builder->converter || set->rings.points.count == 0)
        return add_region(context, builder, set, key, id);
    builder->converted.count = 0;
    TRY(VECTOR_APPEND(context, &builder->converted, set->rings.points.items, set->rings.points.count));
    TRY(converter_apply(context, builder->converter, builder->converted.items, builder->converted.count,
                        set->features.items->at));
    geometry_set converted = *set;
    converted.rings.points.items = builder->converted.items;
    return add_region(context, builder, &converted, key, id);
}

trigon_status builder_add_copy(trigon_context *context, segment_builder *builder,
                               const segment_contents *contents, uint32_t region) {
    const double *heights = contents->heights.count ? contents->heights.items : NULL;
    if (!count_heights(heights, contents_first_point(contents, region),
                       contents_first_point(contents, region + 1)))
        heights = NULL;
    TRY(add_polygons(context, builder,
                     (polygon_source){contents_regions(contents, region, region + 1), heights}));
    const region_disc *disc = contents_disc(contents, region);
    if (disc)
        TRY(push_disc(context, builder, *disc));
    TRY(properties_add_copy(context, &builder->properties, contents, region));
    return end_region(context, builder, contents->keys.items[region], contents_id(contents, region),
                      contents->given_vertices.items[region], contents->forms.items[region],
                      contents_geometry(contents, region));
}

size_t builder_size(const segment_builder *builder) {
    size_t starts =
        builder->polygon_starts.count + builder->ring_starts.count + builder->geometry_starts.count;
    return builder->keys.count * REGION_BYTES + builder->ids.count + builder->geometries.count +
           starts * sizeof(uint32_t) + builder->points.count * sizeof(trigon_point) +
           builder->heights.count * sizeof(double) + builder->discs.count * sizeof(region_disc) +
           properties_size(&builder->properties);
}

trigon_status builder_finish(trigon_context *context, segment_builder *builder, segment_contents *contents,
                             char **block) {
    size_t longest = builder->properties.longest;
    *contents =
        (segment_contents){.wraps = builder->wraps,
                           .longest_label = builder->longest_id > longest ? builder->longest_id : longest};
    if (builder->heights.count > 0)
        TRY(fill_heights(context, builder));
    VECTOR_LEND(&contents->keys, &builder->keys);
    VECTOR_LEND(&contents->given_vertices, &builder->given_vertices);
    VECTOR_LEND(&contents->forms, &builder->forms);
    VECTOR_LEND(&contents->id_starts, &builder->id_starts);
    VECTOR_LEND(&contents->ids, &builder->ids);
    VECTOR_LEND(&contents->region_starts, &builder->region_starts);
    VECTOR_LEND(&contents->polygon_starts, &builder->polygon_starts);
    VECTOR_LEND(&contents->ring_starts, &builder->ring_starts);
    VECTOR_LEND(&contents->points, &builder->points);
    VECTOR_LEND(&contents->heights, &builder->heights);
    VECTOR_LEND(&contents->discs, &builder->discs);
    VECTOR_LEND(&contents->geometry_starts, &builder->geometry_starts);
    VECTOR_LEND(&contents->geometries, &builder->geometries);
    TRY(properties_finish(context, &builder->properties, contents));
    TRY(contents_pack(context, contents, block));
    builder_free(builder);
    return TRIGON_OK;
}

void builder_free(segment_builder *builder) {
    void *const blocks[] = {
        builder->keys.items,        builder->given_vertices.items,  builder->forms.items,
        builder->id_starts.items,   builder->region_starts.items,   builder->polygon_starts.items,
        builder->ring_starts.items, builder->geometry_starts.items, builder->ids.items,
        builder->geometries.items,  builder->points.items,          builder->heights.items,
        builder->text.data};
    for (size_t index = 0; index < sizeof blocks / sizeof *blocks; index++)
        trigon_memory_free(blocks[index]);
    properties_builder_free(&builder->properties);
    VECTOR_FREE(&builder->converted);
    VECTOR_FREE(&builder->discs);
    geometry_set_free(&builder->wrapped);
    *builder = (segment_builder){.wraps = builder->wraps,
                                 .keeps_geometry = builder->keeps_geometry,
                                 .converter = builder->converter,
                                 .radii = builder->radii,
                                 .to_degrees = builder->to_degrees};
}
