#include "api/catalog/layers/format_1.h"
#include "api/catalog/layers/edit.h"
#include "api/catalog/layers/ids.h"
#include "api/catalog/layers/upload.h"
#include "api/catalog/resources/service.h"
#include "api/formats/geometry/reader.h"

bool format_1_has_entry(const stored_entry *entry) {
    return entry->is_base ? !json_object_get(entry->header, "next_key")
                          : json_object_get(entry->header, "region") != NULL;
}

static trigon_status read_payload(trigon_context *context, const void *entry, geometry_set *set) {
    return geometry_read_document(context, ((const stored_entry *)entry)->payload, set);
}

/* The ids are in the text already, so the property serves only to give the same warnings again. */
static trigon_status replay_base(trigon_context *context, const stored_entry *entry, region_layer **layer) {
    const char *rule = json_string_value(json_object_get(entry->header, "antimeridian"));
    upload_options options = {json_string_value(json_object_get(entry->header, "id_property")),
                              rule && strcmp(rule, "wrap") == 0, HOME_FILE_OR_MEMORY,
                              .ignores_declared_crs = true};
    TRY(layer_upload(context, &entry->service->segments, read_payload, entry, options, layer));
    (*layer)->has_old_format = true;
    return TRIGON_OK;
}

static trigon_status replay_edit(trigon_context *context, const stored_entry *entry,
                                 const region_layer *before, region_layer **layer) {
    const char *name = json_string_value(json_object_get(entry->header, "region"));
    uint32_t handle = TRIGON_NONE;
    if (!name)
        return entry_refuse(context);
    TRY(ids_find(context, before, text_of(name), &handle));
    uint64_t key = handle == TRIGON_NONE ? before->next_key : layer_key(before, handle);
    SCOPED_EDIT layer_edit edit = {0};
    if (entry->payload.size > 0) {
        SCOPED_BY(geometry_set_free) geometry_set set = {.keeps_heights = true};
        TRY(geometry_read_document(context, entry->payload, &set));
        text_span id = set.features.count == 1 ? set.features.items->id : (text_span){0};
        if (!id.data || !id_is_allowed(id))
            return entry_refuse(context);
        SCOPED_BY(builder_free) segment_builder builder = {.wraps = before->wraps, .keeps_geometry = true};
        TRY(builder_add(context, &builder, &set, key, id));
        TRY(layer_edit_add_segment(context, &entry->service->segments, &builder, HOME_FILE_OR_MEMORY, &edit));
    } else {
        TRY(VECTOR_PUSH(context, &edit.deleted, key));
    }
    return layer_edit_apply(context, before, &edit, layer);
}

trigon_status format_1_replay(trigon_context *context, const stored_entry *entry, const region_layer *before,
                              region_layer **layer) {
    return entry->is_base ? replay_base(context, entry, layer) : replay_edit(context, entry, before, layer);
}
