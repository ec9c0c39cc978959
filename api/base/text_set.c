#include "api/base/text_set.h"

#include <xxhash.h>

#define LEAST_SLOTS 16

/* The slot that holds the text, or the empty one where it belongs. */
static uint32_t *find_slot(const text_set *set, text_span text) {
    for (size_t at = XXH3_64bits(text.data, text.size);; at++) {
        uint32_t *slot = &set->slots.items[at & (set->slots.count - 1)];
        if (*slot == 0 || text_equal(text_set_at(set, *slot - 1), text))
            return slot;
    }
}

uint32_t text_set_find(const text_set *set, text_span text) {
    return set->slots.count ? *find_slot(set, text) - 1 : TRIGON_NONE;
}

/* Keeps the table at most half full. */
static trigon_status make_room(trigon_context *context, text_set *set) {
    size_t count = text_set_count(set), slots = set->slots.count ? 2 * set->slots.count : LEAST_SLOTS;
    if (2 * (count + 1) <= set->slots.count)
        return TRIGON_OK;
    if (set->starts.count == 0)
        TRY(VECTOR_PUSH(context, &set->starts, 0));
    TRY(VECTOR_RESIZE(context, &set->slots, slots));
    memset(set->slots.items, 0, slots * sizeof *set->slots.items);
    for (uint32_t number = 0; number < count; number++)
        *find_slot(set, text_set_at(set, number)) = number + 1;
    return TRIGON_OK;
}

trigon_status text_set_add(trigon_context *context, text_set *set, text_span text, uint32_t *number) {
    if (*number < text_set_count(set) && text_equal(text_set_at(set, *number), text))
        return TRIGON_OK;
    TRY(make_room(context, set));
    uint32_t *slot = find_slot(set, text);
    if (*slot == 0) {
        TRY(VECTOR_APPEND(context, &set->bytes, text.data, text.size));
        TRY(VECTOR_PUSH(context, &set->starts, (uint32_t)set->bytes.count));
        *slot = (uint32_t)text_set_count(set);
    }
    *number = *slot - 1;
    return TRIGON_OK;
}

void text_set_free(text_set *set) {
    VECTOR_FREE(&set->bytes);
    VECTOR_FREE(&set->starts);
    VECTOR_FREE(&set->slots);
}
