/* An upload too large for one segment is first cut into batches, in the order in which it comes, like the
 * runs of an external sort. If the batches lie over each other, every point would have to be looked for in
 * all of them. Their regions are then clustered, so that each segment has an area of its own. */
#ifndef TRIGON_API_LAYERS_BATCHES_H
#define TRIGON_API_LAYERS_BATCHES_H

#include "api/catalog/segments/builder.h"
#include "api/catalog/segments/segment.h"

/* Bytes that lie in a file with no name if there is a folder for one, and in memory if not. */
typedef struct spilled_block {
    text_span mapping;
    char *block;
} spilled_block;

typedef struct region_batch {
    spilled_block bytes, order;
    segment_contents contents;
    trigon_box box;
} region_batch;

/* Starts as zeros but for its first two members. */
typedef struct batch_list {
    segment_manager *manager;
    segment_home home;
    VECTOR(region_batch) batches;
    VECTOR(layer_segment *) segments; /* references */
} batch_list;

/* Takes the block of some contents, whose keys are above all before. The only batch of a small upload is
 * never spilled, so the last one says so. */
trigon_status batches_add(trigon_context *context, batch_list *list, const segment_contents *contents,
                          char **block, bool is_last);
/* Turns the batches into segments, in memory for one at a time. `builder` is empty. */
trigon_status batches_finish(trigon_context *context, batch_list *list, segment_builder *builder);
void batches_free(batch_list *list);

#endif
