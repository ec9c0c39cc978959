#include "api/catalog/segments/feature.h"
#include "api/catalog/segments/discs.h"
#include "api/catalog/segments/properties.h"
#include "api/formats/geometry/declared_crs.h"
#include "api/formats/geometry/geojson.h"
#include "api/formats/geometry/normal.h"
#include "api/formats/geometry/position.h"

#include <xxhash.h>

typedef struct {
    const segment_contents *contents;
    crs_converter *converter;
    text_buffer *out;
} geometry_writer;

static trigon_status write_position(const geometry_writer *writer, uint32_t index) {
    const segment_contents *contents = writer->contents;
    trigon_point point = contents->points.items[index];
    if (writer->converter)
        TRY(converter_apply(writer->out->context, writer->converter, &point, 1, NULL));
    position_write_with_height(writer->out, point,
                               contents->heights.count ? contents->heights.items[index] : NAN);
    return TRIGON_OK;
}

/* Empty rings are left out. */
static trigon_status write_polygon(const geometry_writer *writer, uint32_t polygon, const char *name) {
    const uint32_t *rings = writer->contents->polygon_starts.items + polygon;
    const uint32_t *starts = writer->contents->ring_starts.items;
    json_begin_array(writer->out, name);
    for (uint32_t ring = rings[0]; ring < rings[1]; ring++) {
        uint32_t start = starts[ring], count = starts[ring + 1] - start;
        if (count == 0)
            continue;
        json_begin_array(writer->out, NULL);
        for (uint32_t index = 0; index < count || index < LEAST_RING_POSITIONS; index++)
            TRY(write_position(writer, index < count ? start + index : start));
        json_end_array(writer->out);
    }
    json_end_array(writer->out);
    return TRIGON_OK;
}

static trigon_status write_multipolygon(const geometry_writer *writer, const uint32_t *polygons) {
    const uint32_t *rings = writer->contents->polygon_starts.items,
                   *starts = writer->contents->ring_starts.items;
    json_begin_array(writer->out, "coordinates");
    for (uint32_t polygon = polygons[0]; polygon < polygons[1]; polygon++)
        if (starts[rings[polygon]] < starts[rings[polygon + 1]])
            TRY(write_polygon(writer, polygon, NULL));
    json_end_array(writer->out);
    return TRIGON_OK;
}

static trigon_status write_disc(const geometry_writer *writer, region_disc disc) {
    text_buffer *out = writer->out;
    TRY(disc_convert(out->context, writer->converter, contents_id(writer->contents, disc.region), NULL,
                     &disc));
    geojson_begin(out, "geometry", "Point");
    json_write_name(out, "coordinates");
    position_write_with_height(out, disc.centre, disc.height);
    json_end_object(out);
    json_write_number(out, radius_name(disc.in_metres), disc.radius);
    return TRIGON_OK;
}

static trigon_status write_geometry(const geometry_writer *writer, uint32_t region) {
    const segment_contents *contents = writer->contents;
    geometry_form form = contents->forms.items[region];
    text_buffer *out = writer->out;
    json_write_name(out, "geometry");
    if (form == FORM_OTHER && writer->converter)
        return geometry_write_normal(contents_geometry(contents, region), writer->converter, out);
    if (form == FORM_NONE || form == FORM_OTHER) {
        text_add_span(out, form == FORM_NONE ? text_of("null") : contents_geometry(contents, region));
        return TRIGON_OK;
    }
    const uint32_t *polygons = contents->region_starts.items + region;
    geojson_begin(out, NULL, form == FORM_POLYGON ? "Polygon" : "MultiPolygon");
    TRY(form == FORM_POLYGON ? write_polygon(writer, *polygons, "coordinates")
                             : write_multipolygon(writer, polygons));
    json_end_object(out);
    return TRIGON_OK;
}

/* It is counted before the work is done, so that a large region ends a try at once. */
static size_t steps_to_read(const segment_contents *contents, uint32_t region) {
    return contents_first_point(contents, region + 1) - contents_first_point(contents, region) +
           contents_geometry(contents, region).size / 64;
}

trigon_status feature_write(const segment_contents *contents, uint32_t region, feature_style style,
                            text_buffer *out) {
    TRY(context_spend(out->context, style.omits_geometry ? 1 : 2 * steps_to_read(contents, region)));
    size_t start = out->size;
    json_begin_document(out);
    json_write_word(out, "type", "Feature");
    TRY(declared_crs_write(style.crs, out));
    json_write_raw(out, "id", contents_id(contents, region));
    if (style.index)
        json_write_integer(out, "index", *style.index);
    json_write_name(out, "properties");
    if (style.properties.data)
        text_add_span(out, style.properties);
    else
        properties_write(contents, region, out);
    const geometry_writer writer = {contents, style.converter, out};
    const region_disc *disc = contents_disc(contents, region);
    if (style.omits_geometry)
        json_write_null(out, "geometry");
    else
        TRY(disc ? write_disc(&writer, *disc) : write_geometry(&writer, region));
    json_end_object(out);
    TRY(out->status);
    return context_spend(out->context, (out->size - start) / 16);
}

size_t feature_size(const segment_contents *contents, uint32_t region) {
    const uint32_t *polygons = contents->region_starts.items + region,
                   *rings = contents->polygon_starts.items;
    size_t points = contents_first_point(contents, region + 1) - contents_first_point(contents, region);
    size_t starts = (size_t)polygons[1] - polygons[0] + rings[polygons[1]] - rings[polygons[0]];
    size_t size = REGION_BYTES + contents_id(contents, region).size +
                  contents_geometry(contents, region).size + starts * sizeof(uint32_t) +
                  points * (sizeof(trigon_point) + (contents->heights.count ? sizeof(double) : 0));
    size += contents_disc(contents, region) ? sizeof(region_disc) : 0;
    for (property_cursor cursor = properties_start(contents, region); properties_next(&cursor);) {
        bool has_number = contents->columns.items[cursor.column].first_number != TRIGON_NONE;
        size += properties_value(contents, cursor.column, region).size + sizeof(uint32_t) +
                (has_number ? sizeof(double) : 0);
    }
    return size;
}

static void add_size(text_buffer *out, const uint32_t *starts) {
    uint32_t size = starts[1] - starts[0];
    text_add_span(out, (text_span){(const char *)&size, sizeof size});
}

trigon_status feature_hash(const segment_contents *contents, uint32_t region, text_buffer *scratch,
                           uint64_t *hash) {
    TRY(context_spend(scratch->context, steps_to_read(contents, region) / 4));
    scratch->size = 0;
    text_add_span(scratch, contents_id(contents, region));
    properties_write(contents, region, scratch);
    const uint32_t *rings = contents->polygon_starts.items,
                   *polygons = contents->region_starts.items + region;
    for (uint32_t polygon = polygons[0]; polygon < polygons[1]; polygon++) {
        add_size(scratch, rings + polygon);
        for (uint32_t ring = rings[polygon]; ring < rings[polygon + 1]; ring++)
            add_size(scratch, contents->ring_starts.items + ring);
    }
    TRY(scratch->status);
    *hash = XXH3_64bits_withSeed(scratch->data, scratch->size, contents->forms.items[region]);
    size_t first = contents_first_point(contents, region);
    size_t count = contents_first_point(contents, region + 1) - first;
    text_span geometry = contents_geometry(contents, region);
    if (!geometry.data)
        geometry = (text_span){(const char *)(contents->points.items + first), count * sizeof(trigon_point)};
    *hash = XXH3_64bits_withSeed(geometry.data, geometry.size, *hash);
    for (size_t point = first; contents->heights.count && point < first + count; point++)
        if (!isnan(contents->heights.items[point])) {
            *hash = XXH3_64bits_withSeed(contents->heights.items + first, count * sizeof(double), *hash);
            break;
        }
    const region_disc *disc = contents_disc(contents, region);
    if (disc) {
        const double given[] = {disc->centre.x, disc->centre.y, disc->height, disc->radius, disc->in_metres};
        *hash = XXH3_64bits_withSeed(given, sizeof given, *hash);
    }
    return context_spend(scratch->context, 1 + scratch->size / 64);
}
