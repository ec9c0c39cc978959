#include "api/catalog/layers/summary.h"
#include "api/formats/json/strings.h"
#include "api/formats/json/writer.h"

static void add_keys(const region_layer *layer, const key_list *keys, const char *code, const char *detail,
                     warning_list *all) {
    size_t listed = warnings_listed(keys->count);
    for (size_t index = 0; index < listed; index++)
        warning_list_add(all, code, detail, layer_position_of_key(layer, keys->first[index]));
    all->count += keys->count - listed;
}

/* A segment lists only its first hundred, so once some of those have gone the list may be short of the
 * count. */
void layer_list_warnings(const region_layer *layer, warning_list *all) {
    add_keys(layer, &layer->missing_ids, "missing_id",
             "the id property is missing or null; the Feature's own id or position is used", all);
    add_keys(
        layer, &layer->duplicate_ids, "duplicate_id",
        "an earlier region has the same id, so replies cannot tell them apart; a region with no id takes "
        "its position",
        all);
    if (layer->crs && layer->crs->kind == CRS_UNKNOWN)
        warning_list_add(
            all, "unknown_crs",
            "the file declares a coordinate system that PROJ cannot place on the earth, so nothing is "
            "converted; upload it with `crs`",
            TRIGON_NONE);
    if (crs_kind_of(layer->crs) == CRS_DEGREES && !box_fits_degrees(layer->box))
        warning_list_add(
            all, "out_of_range",
            "the layer's system is in degrees, but its coordinates are not a longitude and then a "
            "latitude; upload it with the right `crs`",
            TRIGON_NONE);
    size_t count = all->count;
    for (const live_segment *live = layer->segments; live < layer->segments + layer->segment_count; live++) {
        const layer_segment *segment = live->segment;
        count += live->warnings;
        for (size_t index = 0; index < segment->derived.totals.listed_warnings; index++) {
            warning item = derived_warning(&segment->derived, index);
            if (!live_segment_has(live, item.region))
                continue;
            item.region = layer_position_of_key(layer, segment->contents.keys.items[item.region]);
            warning_list_put(all, item);
        }
    }
    all->count = count;
}

static void write_box(text_buffer *out, trigon_box box) {
    if (box.min.x > box.max.x) {
        json_write_null(out, "bbox");
        return;
    }
    const double sides[] = {box.min.x, box.min.y, box.max.x, box.max.y};
    json_begin_array(out, "bbox");
    for (size_t side = 0; side < 4; side++)
        json_write_number(out, NULL, sides[side]);
    json_end_array(out);
}

void layer_write_summary(const region_layer *layer, warning_list *warnings, text_buffer *out) {
    size_t vertices = 0, triangles = 0;
    for (size_t index = 0; index < layer->segment_count; index++) {
        vertices += layer->segments[index].vertices;
        triangles += layer->segments[index].segment->derived.totals.triangles;
    }
    json_begin_object(out, NULL);
    json_write_word(out, "name", layer->item.name);
    json_write_word(out, "version", layer->item.version);
    json_write_boolean(out, "read_only", layer->item.read_only);
    json_write_integer(out, "regions", layer->region_count);
    json_write_integer(out, "vertices", vertices);
    json_write_integer(out, "triangles", triangles);
    write_box(out, layer->box);
    json_write_name(out, "crs");
    (void)json_add_value(out, crs_kind_of(layer->crs) == CRS_UNKNOWN ? json_null()
                                                                     : json_string(layer->crs->name));
    if (layer->wraps)
        json_write_word(out, "antimeridian", "wrap");
    json_write_integer(out, "bytes", layer->item.shared.bytes);
    if (atomic_load(&layer->item.is_stale))
        json_write_boolean(out, "stale", true);
    layer_list_warnings(layer, warnings);
    warning_list_write(warnings, out);
    json_end_object(out);
}
