/* A stable counting sort of indices by small keys. */
#ifndef TRIGON_API_EXPORT_GROUPING_H
#define TRIGON_API_EXPORT_GROUPING_H

#include "core/base/memory.h"

/* The indices with key k are order[starts[k]] up to order[starts[k + 1]], for each k below key_count. */
typedef struct index_grouping {
    uint32_t *order, *starts;
    size_t key_count;
} index_grouping;

/* Sorts the indices below `count` by `keys`, then by `ties`, then by themselves. Either array may be NULL,
 * for all zeros. Takes time and memory in proportion to the count and the largest key. The caller frees
 * *result, which starts as zeros, even after a failure. */
trigon_status index_grouping_build(trigon_context *context, const uint32_t *keys, const uint32_t *ties,
                                   size_t count, index_grouping *result);
void index_grouping_free(index_grouping *grouping);

#endif
