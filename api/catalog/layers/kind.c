#include "api/catalog/layers/kind.h"
#include "api/base/lane.h"
#include "api/catalog/layers/entries.h"
#include "api/catalog/layers/summary.h"
#include "api/catalog/resources/service.h"

static catalog *catalog_of(api_service *service) {
    return &service->layers;
}

static void write_summary(catalog_item *item, text_buffer *out) {
    const region_layer *layer = (const region_layer *)item;
    if (out->status == TRIGON_OK && !layer_is_resident(layer))
        out->status = lane_allow_wait(out->context);
    warning_list warnings;
    warning_list_start(&warnings);
    if (out->status == TRIGON_OK)
        layer_write_summary(layer, &warnings, out);
}

const resource_kind layers_kind = {
    .singular = "layer",
    .plural = "layers",
    .missing = PROBLEM_LAYER_NOT_FOUND,
    .has_blobs = true,
    .empty_members = "\"read_only\":false,\"regions\":0,\"vertices\":0,\"triangles\":0,\"bbox\":null,"
                     "\"crs\":null,\"bytes\":0,\"warnings\":[],\"warning_count\":0",
    .catalog_of = catalog_of,
    .write_summary = write_summary,
    .encode = layer_encode_base,
    .replay = layer_replay,
};
