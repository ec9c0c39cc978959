/* Growable arrays. A vector of zeros is empty. The macros evaluate `vector` more than once. */
#ifndef TRIGON_BASE_VECTOR_H
#define TRIGON_BASE_VECTOR_H

#include "core/base/memory.h"

#include <string.h>

/* `items` comes first, so SCOPED frees a local vector as it does a pointer. */
#define VECTOR(type)                                                                                         \
    struct {                                                                                                 \
        type *items;                                                                                         \
        size_t count, capacity;                                                                              \
    }

typedef VECTOR(uint32_t) index_vector;

/* Resize the block whose pointer is stored at `items`: to at least, or to exactly, `wanted` items. */
trigon_status vector_grow(trigon_context *context, void *items, size_t *capacity, size_t wanted, size_t size);
trigon_status vector_fit(trigon_context *context, void *items, size_t *capacity, size_t wanted, size_t size);

void index_vector_sort(index_vector *indices);
/* Sorts them, and drops repeats. */
void index_vector_make_set(index_vector *indices);

#define VECTOR_ITEM_SIZE(vector) sizeof(__typeof__(*(vector)->items))

/* Makes room for `wanted` items in all. `items` is then not NULL, even if none were wanted. */
#define VECTOR_RESERVE(context, vector, wanted)                                                              \
    ((vector)->items && (wanted) <= (vector)->capacity                                                       \
         ? TRIGON_OK                                                                                         \
         : vector_grow(context, &(vector)->items, &(vector)->capacity, wanted, VECTOR_ITEM_SIZE(vector)))

/* Sets the count; new items are uninitialised. */
#define VECTOR_RESIZE(context, vector, wanted)                                                               \
    (VECTOR_RESERVE(context, vector, wanted) == TRIGON_OK ? ((vector)->count = (wanted), TRIGON_OK)          \
                                                          : TRIGON_NO_MEMORY)

/* Appends an item. */
#define VECTOR_PUSH(context, vector, ...)                                                                    \
    (VECTOR_RESERVE(context, vector, (vector)->count + 1) == TRIGON_OK                                       \
         ? ((vector)->items[(vector)->count] = (__VA_ARGS__), (vector)->count++, TRIGON_OK)                  \
         : TRIGON_NO_MEMORY)

/* Appends `added` items. */
#define VECTOR_APPEND(context, vector, from, added)                                                          \
    (VECTOR_RESERVE(context, vector, (vector)->count + (added)) == TRIGON_OK                                 \
         ? ((added)                                                                                          \
                ? (void)memcpy((vector)->items + (vector)->count, from, (added)*VECTOR_ITEM_SIZE(vector))    \
                : (void)0,                                                                                   \
            (vector)->count += (added), TRIGON_OK)                                                           \
         : TRIGON_NO_MEMORY)

/* Gives back the room beyond the count. */
#define VECTOR_TRIM(context, vector)                                                                         \
    vector_fit(context, &(vector)->items, &(vector)->capacity, (vector)->count, VECTOR_ITEM_SIZE(vector))

#define VECTOR_FREE(vector)                                                                                  \
    (trigon_memory_free((vector)->items), (vector)->items = NULL, (vector)->count = (vector)->capacity = 0)

#endif
