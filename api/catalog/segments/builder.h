/* Gathering regions, one at a time, into a segment's contents. Readers and compaction both feed it. */
#ifndef TRIGON_API_SEGMENTS_BUILDER_H
#define TRIGON_API_SEGMENTS_BUILDER_H

#include "api/catalog/segments/discs.h"
#include "api/catalog/segments/properties.h"
#include "api/formats/crs/converter.h"

/* Starts as zeros, but for its first five members. */
typedef struct segment_builder {
    bool wraps;
    bool keeps_geometry;       /* without it the regions can be queried, but not written out */
    crs_converter *converter;  /* for the regions that builder_add takes; or NULL */
    const radius_rule *radii;  /* the same; with none, no Point is a disc */
    crs_converter *to_degrees; /* for discs on a projected layer; or NULL */
    VECTOR(uint64_t) keys;
    index_vector given_vertices;
    VECTOR(uint8_t) forms;
    index_vector id_starts, region_starts, polygon_starts, ring_starts, geometry_starts;
    VECTOR(char) ids, geometries;
    VECTOR(trigon_point) points;
    VECTOR(double) heights;
    VECTOR(region_disc) discs;
    property_builder properties;
    size_t longest_id;
    VECTOR(trigon_point) converted; /* scratch */
    geometry_set wrapped;           /* scratch */
    text_buffer text;               /* scratch */
} segment_builder;

/* Adds the one region of a set that keeps heights. Keys must rise. `id` is a checked string or number. */
trigon_status builder_add(trigon_context *context, segment_builder *builder, const geometry_set *set,
                          uint64_t key, text_span id);
trigon_status builder_add_copy(trigon_context *context, segment_builder *builder,
                               const segment_contents *contents, uint32_t region);

/* About the bytes that the contents will take. */
size_t builder_size(const segment_builder *builder);

/* Packs at least one region into a block that the caller frees, and leaves the builder empty. */
trigon_status builder_finish(trigon_context *context, segment_builder *builder, segment_contents *contents,
                             char **block);
void builder_free(segment_builder *builder);

#endif
