/* A layer in the store.
 *
 * A base lists its segments' contents as blobs. Its header has `wraps`, `next_key`, and the counts `gaps`,
 * `missing_ids` and `duplicate_ids`. The rest of its payload is 64-bit words: for each segment its flags and
 * then, if it has tombstones, its mask; the key_gaps; and the listed keys of the missing and duplicate ids.
 *
 * An edit of one region has the header `key`. Its payload is the contents of a segment of that region, or
 * nothing if the region is deleted. An edit of several has the counts `deleted` and `segments`. Its payload
 * is the deleted keys and the segments' sizes, as 64-bit words, and then the segments' contents. */
#ifndef TRIGON_API_LAYERS_ENTRIES_H
#define TRIGON_API_LAYERS_ENTRIES_H

#include "api/catalog/layers/edit.h"
#include "api/catalog/resources/entry.h"

/* Each borrows the segments' contents. */
trigon_status layer_encode_base(trigon_context *context, const catalog_item *item, store_entry *entry);
trigon_status layer_encode_edit(trigon_context *context, const layer_edit *edit, store_entry *entry);
trigon_status layer_replay(trigon_context *context, const stored_entry *entry, catalog_item **item);

#endif
