#include "api/segments/feature.h"
#include "api/geometry/normal.h"
#include "api/geometry/position.h"
#include "api/segments/properties.h"

#include <xxhash.h>

static void write_position(const segment_contents *contents, uint32_t point, text_buffer *out) {
    position_write(out, contents->points.items[point]);
    if (contents->heights.count == 0 || isnan(contents->heights.items[point]) || out->status != TRIGON_OK)
        return;
    out->data[out->size - 1] = ',';
    text_add_number(out, contents->heights.items[point]);
    text_add(out, "]");
}

/* Empty rings are left out. */
static void write_polygon(const segment_contents *contents, uint32_t polygon, text_buffer *out) {
    const uint32_t *rings = contents->polygon_starts.items + polygon, *starts = contents->ring_starts.items;
    text_add(out, "[");
    for (uint32_t ring = rings[0]; ring < rings[1]; ring++) {
        uint32_t start = starts[ring], count = starts[ring + 1] - start;
        if (count == 0)
            continue;
        text_add(out, start > starts[rings[0]] ? ",[" : "[");
        for (uint32_t index = 0; index < count || index < LEAST_RING_POSITIONS; index++) {
            text_add(out, index ? "," : "");
            write_position(contents, index < count ? start + index : start, out);
        }
        text_add(out, "]");
    }
    text_add(out, "]");
}

static void write_multipolygon(const segment_contents *contents, uint32_t region, text_buffer *out) {
    const uint32_t *rings = contents->polygon_starts.items, *starts = contents->ring_starts.items;
    const uint32_t *polygons = contents->region_starts.items + region;
    text_add(out, "[");
    for (uint32_t polygon = polygons[0]; polygon < polygons[1]; polygon++) {
        if (starts[rings[polygon]] == starts[rings[polygon + 1]])
            continue;
        text_add(out, starts[rings[polygon]] > starts[rings[polygons[0]]] ? "," : "");
        write_polygon(contents, polygon, out);
    }
    text_add(out, "]");
}

static void write_geometry(const segment_contents *contents, uint32_t region, text_buffer *out) {
    geometry_form form = contents->forms.items[region];
    if (form == FORM_NONE || form == FORM_OTHER) {
        text_add_span(out, form == FORM_NONE ? text_of("null") : contents_geometry(contents, region));
        return;
    }
    if (form == FORM_POLYGON) {
        text_add(out, "{\"type\":\"Polygon\",\"coordinates\":");
        write_polygon(contents, contents->region_starts.items[region], out);
    } else {
        text_add(out, "{\"type\":\"MultiPolygon\",\"coordinates\":");
        write_multipolygon(contents, region, out);
    }
    text_add(out, "}");
}

/* It is counted before the work is done, so that a large region ends a try at once. */
static size_t steps_to_read(const segment_contents *contents, uint32_t region) {
    return contents_first_point(contents, region + 1) - contents_first_point(contents, region) +
           contents_geometry(contents, region).size / 64;
}

trigon_status feature_write(const segment_contents *contents, uint32_t region, text_buffer *out) {
    TRY(context_spend(out->context, 2 * steps_to_read(contents, region)));
    size_t start = out->size;
    text_add(out, "{\"type\":\"Feature\",\"id\":");
    text_add_span(out, contents_id(contents, region));
    text_add(out, ",\"properties\":");
    properties_write(contents, region, out);
    text_add(out, ",\"geometry\":");
    write_geometry(contents, region, out);
    text_add(out, "}");
    TRY(out->status);
    return context_spend(out->context, (out->size - start) / 16);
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
    return context_spend(scratch->context, 1 + scratch->size / 64);
}
