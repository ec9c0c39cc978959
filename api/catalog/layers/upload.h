/* Making a whole layer from a stream of regions, in memory that does not grow with it. */
#ifndef TRIGON_API_LAYERS_UPLOAD_H
#define TRIGON_API_LAYERS_UPLOAD_H

#include "api/catalog/layers/layer.h"
#include "api/catalog/segments/discs.h"

typedef struct upload_options {
    const char *id_property; /* or NULL */
    bool wraps;
    segment_home home;
    bool is_for_points;        /* it only serves one request's points, and keeps only what those need */
    coordinate_system *crs;    /* the source's, in place of any that it declares; or NULL */
    coordinate_system *to_crs; /* to convert it to; or NULL */
    bool ignores_declared_crs;
    bool *is_ballpark;        /* set if the conversion is; may be NULL */
    const radius_rule *radii; /* with none, no Point is a disc */
} upload_options;

/* Reads a source's regions into the set, which passes each on as it ends. */
typedef trigon_status (*region_reader)(trigon_context *context, const void *source, geometry_set *set);

/* The caller owns the one reference to a layer with no name. Its version depends on its regions and system
 * alone. */
trigon_status layer_upload(trigon_context *context, segment_manager *manager, region_reader read,
                           const void *source, upload_options options, region_layer **created);

#endif
