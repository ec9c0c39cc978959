/* One version of a layer. Immutable.
 *
 * A layer is a set of segments. An edit adds a small one and hides what it replaces with a tombstone, and
 * shares all else with the version before. A region has three numbers. Its key orders it, and lasts. Its
 * position is the number of regions before it, which replies call its index. Its handle says where it lies,
 * counting through this version's segments. */
#ifndef TRIGON_API_LAYERS_LAYER_H
#define TRIGON_API_LAYERS_LAYER_H

#include "api/catalog/objects/catalog.h"
#include "api/catalog/segments/segment.h"
#include "api/formats/crs/crs.h"
#include "core/base/heap.h"

/* Words that versions share. */
typedef struct shared_words {
    shared_object shared;
    size_t count;
    uint64_t words[];
} shared_words;

/* A segment as one version has it. The totals leave out the regions that have tombstones. */
typedef struct live_segment {
    layer_segment *segment;
    shared_words *mask; /* a bit for each region, which is 0 for a tombstone; NULL if there is none */
    const region_subset *subset; /* NULL, except in a view that one thread has to itself */
    bool is_clustered; /* an upload gave it one area of the layer, so it is never merged with another */
    uint32_t first_handle;
    size_t regions, vertices, warnings;
    size_t bytes; /* of contents, roughly */
    trigon_box box;
} live_segment;

/* The keys from `first` up to `end` were deleted. `total` counts them and all before. */
typedef struct key_gap {
    uint64_t first, end, total;
} key_gap;

#define GAP_WORDS (sizeof(key_gap) / sizeof(uint64_t))

/* Counts some regions, and lists the lowest of their keys. */
typedef struct key_list {
    uint64_t count, first[TRIGON_MAX_WARNINGS];
} key_list;

typedef struct region_layer {
    catalog_item item;
    live_segment *segments; /* in no order; none is empty */
    size_t segment_count;
    shared_words *gaps; /* key_gaps, ascending; or NULL */
    uint64_t next_key;
    bool wraps;
    struct region_layer *whole; /* if this is a filtered view, a reference to the layer itself */
    coordinate_system *crs;     /* NULL if none was declared or given */
    key_list missing_ids, duplicate_ids;
    /* Totals. */
    size_t region_count, handle_count, longest_label;
    trigon_box box;
    /* For its upkeep. */
    bool was_edited_here, has_old_format;
    _Atomic uint64_t upkeep_pause, upkeep_resumes; /* after a failure, by clock_now */
} region_layer;

/* For whoever builds a version. Each of the first two gives the caller the one reference to a layer with room
 * for `spare` more segments. layer_count_up comes last. */
trigon_status layer_create(trigon_context *context, size_t spare, region_layer **created);
trigon_status layer_copy(trigon_context *context, const region_layer *layer, size_t spare,
                         region_layer **copied);
live_segment *layer_add_segment(region_layer *layer, layer_segment *segment);
/* Gives the segment a mask that no other version shares. */
trigon_status layer_own_mask(trigon_context *context, live_segment *live);
/* Sets tombstones for the regions whose bits are 0. */
trigon_status layer_mask_segment(trigon_context *context, live_segment *live, const uint64_t *mask);
/* The handles ascend, and have no tombstones yet. */
trigon_status layer_set_tombstones(trigon_context *context, region_layer *layer, const index_vector *handles);
/* Drops the segments that have no region left, and works out the handles and the totals. */
void layer_count_up(region_layer *layer);

/* The caller fills them, and owns the one reference. */
trigon_status shared_words_create(trigon_context *context, size_t count, shared_words **created);
void key_list_add(key_list *list, uint64_t key);

static inline void layer_release(region_layer **layer) {
    shared_release((shared_object *)*layer);
}

#define SCOPED_LAYER SCOPED_BY(layer_release)

static inline size_t mask_words(const layer_segment *segment) {
    return (contents_count(&segment->contents) + 63) / 64;
}

static inline bool live_segment_has(const live_segment *live, size_t region) {
    return !live->mask || live->mask->words[region / 64] >> region % 64 & 1;
}

/* Where a handle leads. */
typedef struct region_place {
    size_t segment;
    const segment_contents *contents;
    uint32_t region;
} region_place;

static inline region_place layer_place(const region_layer *layer, uint32_t handle) {
    size_t low = 0;
    for (size_t count = layer->segment_count; count > 1; count -= count / 2)
        low += layer->segments[low + count / 2].first_handle <= handle ? count / 2 : 0;
    const live_segment *live = &layer->segments[low];
    return (region_place){low, &live->segment->contents, handle - live->first_handle};
}

static inline uint64_t layer_key(const region_layer *layer, uint32_t handle) {
    region_place place = layer_place(layer, handle);
    return place.contents->keys.items[place.region];
}

uint32_t layer_position_of_key(const region_layer *layer, uint64_t key);

static inline bool layer_handles_are_positions(const region_layer *layer) {
    return layer->segment_count <= 1 && layer->handle_count == layer->region_count;
}

/* Handle -1 has position -1. */
static inline int32_t layer_position(const region_layer *layer, int32_t handle) {
    return handle < 0 || layer_handles_are_positions(layer)
               ? handle
               : (int32_t)layer_position_of_key(layer, layer_key(layer, (uint32_t)handle));
}

/* The layer's system if it is known. Otherwise longitude and latitude if they fit, or else NULL. */
static inline coordinate_system *layer_effective_crs(const region_layer *layer) {
    if (crs_kind_of(layer->crs) != CRS_UNKNOWN)
        return layer->crs;
    return box_fits_degrees(layer->box) ? &crs_wgs84 : NULL;
}

/* The handle of the region with a key, or TRIGON_NONE. */
uint32_t layer_find_key(const region_layer *layer, uint64_t key);
/* Whether reading the layer would not wait for the disk, as of the last look. */
bool layer_is_resident(const region_layer *layer);

/* Copying this much of an id or of properties is a step of work. */
#define LABEL_BYTES_PER_STEP 16

/* Comes before a request reads the layer. It ends a try that would wait for the disk, or copy a huge label.
 */
trigon_status layer_begin_read(trigon_context *context, const region_layer *layer);

/* Goes through regions in order of key: a k-way merge. Starts as zeros but for the layer, and SCOPED frees
 * it. */
typedef struct layer_cursor {
    min_heap next; /* the next key of each segment, with its handle */
    const region_layer *layer;
} layer_cursor;

/* Adds the regions of one segment; of all; or of all, from a key on. */
trigon_status layer_cursor_add(trigon_context *context, layer_cursor *cursor, size_t segment);
trigon_status layer_cursor_add_all(trigon_context *context, layer_cursor *cursor);
trigon_status layer_cursor_add_from(trigon_context *context, layer_cursor *cursor, uint64_t first_key);
/* *handle is TRIGON_NONE after the last. */
trigon_status layer_cursor_next(trigon_context *context, layer_cursor *cursor, uint32_t *handle);

#endif
