/* Making a whole layer from a stream of regions, in memory that does not grow with it. */
#ifndef TRIGON_API_LAYERS_UPLOAD_H
#define TRIGON_API_LAYERS_UPLOAD_H

#include "api/catalog/layers/layer.h"

typedef struct upload_options {
    const char *id_property; /* or NULL */
    bool wraps;
    segment_home home; /* a layer in memory serves one request's queries, and keeps only what those need */
} upload_options;

/* Reads a source's regions into the set, which passes each on as it ends. */
typedef trigon_status (*region_reader)(trigon_context *context, const void *source, geometry_set *set);

/* The caller owns the one reference to a layer with no name. Its version depends on its regions alone. */
trigon_status layer_upload(trigon_context *context, segment_manager *manager, region_reader read,
                           const void *source, upload_options options, region_layer **created);

#endif
