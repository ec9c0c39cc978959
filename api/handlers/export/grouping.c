#include "api/handlers/export/grouping.h"

/* Equal keys keep the order that they have in `earlier`, if there is one. */
static trigon_status sort_once(trigon_context *context, const uint32_t *keys, const uint32_t *earlier,
                               size_t count, index_grouping *result) {
    TRY(context_spend(context, count));
    result->key_count = 1;
    for (size_t index = 0; keys && index < count; index++)
        if (keys[index] >= result->key_count)
            result->key_count = (size_t)keys[index] + 1;
    TRY(ALLOCATE(context, &result->order, count + 1));
    TRY(ALLOCATE_ZEROED(context, &result->starts, result->key_count + 1));
    for (size_t index = 0; index < count; index++)
        result->starts[keys ? keys[index] : 0]++;
    for (size_t key = 0; key < result->key_count; key++)
        result->starts[key + 1] += result->starts[key];
    for (size_t place = count; place-- > 0;) {
        uint32_t index = earlier ? earlier[place] : (uint32_t)place;
        result->order[--result->starts[keys ? keys[index] : 0]] = index;
    }
    return TRIGON_OK;
}

trigon_status index_grouping_build(trigon_context *context, const uint32_t *keys, const uint32_t *ties,
                                   size_t count, index_grouping *result) {
    SCOPED_BY(index_grouping_free) index_grouping by_tie = {0};
    if (ties)
        TRY(sort_once(context, ties, NULL, count, &by_tie));
    return sort_once(context, keys, by_tie.order, count, result);
}

void index_grouping_free(index_grouping *grouping) {
    trigon_memory_free(grouping->order);
    trigon_memory_free(grouping->starts);
}
