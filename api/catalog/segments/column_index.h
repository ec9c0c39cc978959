/* An inverted index of one column of a segment: its distinct values, and the regions that have each. It is
 * made when a filter first needs it, and is kept in the cache. */
#ifndef TRIGON_API_SEGMENTS_COLUMN_INDEX_H
#define TRIGON_API_SEGMENTS_COLUMN_INDEX_H

#include "api/base/text_set.h"
#include "api/catalog/segments/segment.h"

/* Immutable. A region without the property has the value null. */
typedef struct column_index {
    shared_object shared;
    size_t words;            /* of a mask */
    text_set keys;           /* a value's number is its key's */
    uint32_t *region_values; /* for each region */
    uint32_t *starts;        /* for each value, in `regions` */
    uint32_t *regions;
    trigon_box *boxes;   /* of each of those, if they were asked for */
    index_vector common; /* the values that so many regions have that a mask is smaller than a list */
    uint64_t *masks;     /* for each of those */
} column_index;

/* The column may be TRIGON_NONE. The caller owns a reference. */
trigon_status column_index_obtain(trigon_context *context, const layer_segment *segment, uint32_t column,
                                  bool has_boxes, column_index **index);

static inline size_t column_index_count(const column_index *index, uint32_t value) {
    return value == TRIGON_NONE ? 0 : index->starts[value + 1] - index->starts[value];
}

static inline bool column_index_is_common(const column_index *index, size_t count) {
    return count > 2 * index->words;
}

/* Sets the bits of the regions that have a value, which may be TRIGON_NONE. Returns the steps taken. */
size_t column_index_mark(const column_index *index, uint32_t value, uint64_t *mask);

static inline void mask_set(uint64_t *mask, uint32_t region) {
    mask[region / 64] |= (uint64_t)1 << region % 64;
}

#endif
