/* What is worked out from a segment's contents, besides its index: totals, warnings and a table of ids. It is
 * one block with no pointers. Only segment files hold it, so a change to it raises DERIVED_VERSION alone. */
#ifndef TRIGON_API_SEGMENTS_DERIVED_H
#define TRIGON_API_SEGMENTS_DERIVED_H

#include "api/catalog/segments/contents.h"
#include "api/formats/geometry/warnings.h"
#include "api/formats/json/scanner.h"
#include "core/locate/index.h"

#define DERIVED_VERSION 3
/* So many regions in a row share a box. A multiple of the 64 in a word of a mask. */
#define GROUP_REGIONS 256

typedef struct segment_totals {
    trigon_box box;    /* as a summary gives it */
    trigon_box extent; /* of all the points, the copies of wrapped polygons included */
    uint64_t vertices, triangles, warnings;
    uint64_t disc_image_size;
    uint32_t listed_warnings, warned_regions;
} segment_totals;

/* A borrowed view. */
typedef struct segment_derived {
    text_span block;
    segment_totals totals;
    const void *disc_image; /* for disc_index_open, if there are discs */
    const trigon_box *group_boxes;
    const uint64_t *ids;            /* for each region, the hash of its id above its number; ascending */
    const trigon_warning *warnings; /* the first ones, by region; the kinds go on into the API's own */
    const uint64_t *warning_counts; /* for each region that has any, its number above theirs; ascending */
} segment_derived;

/* Builds the index's image and the block, both of which the caller frees. */
trigon_status derived_build(trigon_context *context, const segment_contents *contents, void **image,
                            size_t *image_size, text_buffer *block);
void derived_open(text_span block, const segment_contents *contents, segment_derived *derived);

warning derived_warning(const segment_derived *derived, size_t listed);
size_t derived_count_warnings(const segment_derived *derived, uint32_t region);
/* As a summary gives it. */
trigon_box derived_region_box(const segment_contents *contents, const flat_index *index, uint32_t region);

/* Whether a checked value is a string or a number. */
static inline bool id_is_allowed(text_span id) {
    return strchr("\"-0123456789", *id.data) != NULL;
}

/* The name of an id, from a checked string or number: a string's contents, or a number as it was written. So
 * 7 and "7" are one id, as they are in a path. */
trigon_status id_read_name(trigon_context *context, text_span id, json_word *name);
uint32_t id_hash(text_span name);
/* The first place in `ids` whose hash is no lower. */
size_t derived_find_id(const segment_derived *derived, size_t count, uint32_t hash);

#endif
