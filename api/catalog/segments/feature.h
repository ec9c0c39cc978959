/* One region of a segment as a whole: its GeoJSON, and its version. */
#ifndef TRIGON_API_SEGMENTS_FEATURE_H
#define TRIGON_API_SEGMENTS_FEATURE_H

#include "api/catalog/segments/contents.h"
#include "api/formats/crs/converter.h"

/* All zeros give the region as it is stored. */
typedef struct feature_style {
    crs_converter *converter;
    coordinate_system *crs; /* to be named in a `crs` member */
    text_span properties;   /* JSON in place of the region's own; or absent */
    const uint32_t *index;  /* for a member `index`; or NULL */
    bool omits_geometry;
} feature_style;

/* Appends a Feature that is valid by RFC 7946. */
trigon_status feature_write(const segment_contents *contents, uint32_t region, feature_style style,
                            text_buffer *out);

/* About the bytes of the contents that are this region's. */
size_t feature_size(const segment_contents *contents, uint32_t region);

/* Hashes the id, properties and geometry, whichever segment holds them. `scratch` is overwritten. */
trigon_status feature_hash(const segment_contents *contents, uint32_t region, text_buffer *scratch,
                           uint64_t *hash);

#endif
