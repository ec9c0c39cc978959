/* Contents that come from the store are checked once, so that no reader of them needs a check of its own. */
#include "api/api.h"
#include "api/catalog/segments/properties.h"
#include "api/formats/json/scanner.h"
#include "core/exact/coordinates.h"

/* Whether the starts of `count` things run from 0 up to `end`. */
static bool starts_fit(const uint32_t *starts, size_t size, size_t count, size_t end) {
    if (size != count + 1)
        return size == 0 && count == 0 && end == 0;
    for (size_t index = 0; index < count; index++)
        if (starts[index] > starts[index + 1])
            return false;
    return starts[0] == 0 && starts[count] == end;
}

static bool rings_are_sound(const segment_contents *contents) {
    const uint32_t *starts = contents->ring_starts.items;
    const trigon_point *points = contents->points.items;
    size_t polygons = contents->polygon_starts.count - 1, rings = contents->ring_starts.count - 1;
    if (!contents->polygon_starts.count || !contents->ring_starts.count ||
        !starts_fit(contents->region_starts.items, contents->region_starts.count, contents_count(contents),
                    polygons) ||
        !starts_fit(contents->polygon_starts.items, polygons + 1, polygons, rings) ||
        !starts_fit(starts, rings + 1, rings, contents->points.count) ||
        (contents->heights.count && contents->heights.count != contents->points.count))
        return false;
    for (size_t point = 0; point < contents->points.count; point++)
        if (!point_in_range(points[point]) || !point_equal(points[point], point_flush(points[point])) ||
            (contents->heights.count && isinf(contents->heights.items[point])))
            return false;
    for (size_t ring = 0; ring < rings; ring++) {
        uint32_t size = starts[ring + 1] - starts[ring];
        if (size == 1 || (size && !point_equal(points[starts[ring]], points[starts[ring + 1] - 1])))
            return false;
    }
    return true;
}

static bool regions_are_sound(const segment_contents *contents) {
    size_t count = contents_count(contents);
    const uint32_t *starts = contents->geometry_starts.items;
    bool has_geometries = contents->geometry_starts.count > 0;
    if (count == 0 || contents->given_vertices.count != count || contents->forms.count != count ||
        contents->region_layouts.count != count || contents->keys.items[count - 1] >= KEY_LIMIT ||
        !starts_fit(contents->id_starts.items, contents->id_starts.count, count, contents->ids.count) ||
        !starts_fit(starts, contents->geometry_starts.count, has_geometries ? count : 0,
                    contents->geometries.count) ||
        !rings_are_sound(contents))
        return false;
    for (size_t region = 0; region < count; region++) {
        uint8_t form = contents->forms.items[region];
        const uint32_t *polygons = contents->region_starts.items + region;
        if ((region && contents->keys.items[region - 1] >= contents->keys.items[region]) ||
            form > (has_geometries ? FORM_OTHER : FORM_MULTIPOLYGON) ||
            (form == FORM_POLYGON && polygons[1] - polygons[0] != 1) ||
            (size_t)contents->region_layouts.items[region] + 1 >= contents->layout_starts.count)
            return false;
    }
    return true;
}

static bool discs_are_sound(const segment_contents *contents) {
    const region_disc *discs = contents->discs.items;
    for (size_t index = 0; index < contents->discs.count; index++) {
        uint32_t region = discs[index].region;
        if (region >= contents_count(contents) || (index && discs[index - 1].region >= region) ||
            contents->forms.items[region] != FORM_NONE ||
            contents->region_starts.items[region] != contents->region_starts.items[region + 1] ||
            !disc_is_sound(discs + index))
            return false;
    }
    return true;
}

static bool column_is_sound(const segment_contents *contents, const segment_column *column) {
    size_t count = column->cell_count;
    if (column->first_cell + count >= contents->cell_starts.count ||
        (column->first_number != TRIGON_NONE && column->first_number + count > contents->cell_numbers.count))
        return false;
    if (column->first_region == TRIGON_NONE)
        return count == contents_count(contents);
    if (column->first_region + count > contents->cell_regions.count)
        return false;
    const uint32_t *regions = contents->cell_regions.items + column->first_region;
    for (size_t cell = 0; cell < count; cell++)
        if (regions[cell] >= (cell + 1 < count ? regions[cell + 1] : contents_count(contents)))
            return false;
    return true;
}

static bool layout_is_sound(const segment_contents *contents, text_span layout) {
    for (const char *at = layout.data, *end = at + layout.size;
         (at = memchr(at, LAYOUT_CELL, (size_t)(end - at)));) {
        uint32_t column;
        if ((size_t)(end - ++at) < sizeof column)
            return false;
        memcpy(&column, at, sizeof column);
        at += sizeof column;
        if (column >= contents->columns.count)
            return false;
    }
    return true;
}

static bool columns_are_sound(const segment_contents *contents) {
    size_t layouts = contents->layout_starts.count - 1, cells = contents->cell_starts.count - 1;
    if (!contents->cell_starts.count ||
        !starts_fit(contents->cell_starts.items, cells + 1, cells, contents->cells.count) ||
        !starts_fit(contents->layout_starts.items, layouts + 1, layouts, contents->layouts.count) ||
        !starts_fit(contents->name_starts.items, contents->name_starts.count, contents->columns.count,
                    contents->names.count))
        return false;
    for (size_t column = 0; column < contents->columns.count; column++)
        if (!column_is_sound(contents, &contents->columns.items[column]))
            return false;
    for (size_t layout = 0; layout < layouts; layout++)
        if (!layout_is_sound(contents,
                             text_at(contents->layouts.items, contents->layout_starts.items, layout)))
            return false;
    return true;
}

/* Checks the text that `scratch` holds, and empties it. `firsts` are the bytes that it may begin with. */
static trigon_status check_json(text_buffer *scratch, const char *firsts) {
    char *end = text_reserve(scratch, API_BODY_PADDING);
    TRY(scratch->status);
    memset(end, 0, API_BODY_PADDING);
    text_span text = {scratch->data, scratch->size};
    scratch->size = 0;
    if (!*text.data || !strchr(firsts, *text.data))
        return REFUSE(scratch->context, PROBLEM_STORE_FAILED, NULL, "a value is of the wrong type");
    TRY(json_validate(scratch->context, text));
    return context_spend(scratch->context, 1 + text.size / 16);
}

static trigon_status check_texts(trigon_context *context, const segment_contents *contents) {
    SCOPED text_buffer scratch = {.context = context};
    for (size_t cell = 0; cell + 1 < contents->cell_starts.count; cell++) {
        text_add_span(&scratch, text_at(contents->cells.items, contents->cell_starts.items, cell));
        TRY(check_json(&scratch, "\"-0123456789ntf[{"));
    }
    for (uint32_t region = 0; region < contents_count(contents); region++) {
        text_add_span(&scratch, contents_id(contents, region));
        TRY(check_json(&scratch, "\"-0123456789"));
        properties_write(contents, region, &scratch);
        TRY(check_json(&scratch, "n{"));
        if (contents->forms.items[region] != FORM_OTHER)
            continue;
        text_add_span(&scratch, contents_geometry(contents, region));
        TRY(check_json(&scratch, "{"));
    }
    return TRIGON_OK;
}

trigon_status contents_validate(trigon_context *context, const segment_contents *contents) {
    if (regions_are_sound(contents) && discs_are_sound(contents) && columns_are_sound(contents)) {
        trigon_status status = check_texts(context, contents);
        if (status < REFUSAL_FIRST_STATUS)
            return status;
    }
    return REFUSE(context, PROBLEM_STORE_FAILED, NULL, "a segment is damaged");
}
