#include "core/decompose/piece_list.h"
#include "core/base/assert.h"
#include "core/exact/predicates.h"

#include <string.h>

void piece_list_free(piece_list *list) {
    VECTOR_FREE(&list->points);
    VECTOR_FREE(&list->entries);
}

static void drop_straight_angles(point_vector *loop) {
    trigon_point *points = loop->items, first = points[0], before = points[loop->count - 1];
    size_t kept = 0;
    for (size_t i = 0; i < loop->count; i++)
        if (orientation(before, points[i], i + 1 < loop->count ? points[i + 1] : first) != 0)
            before = points[kept++] = points[i];
    loop->count = kept;
}

static trigon_status append(trigon_context *context, piece_list *list, const trigon_point *points,
                            size_t count) {
    size_t start = list->points.count;
    TRY(VECTOR_RESIZE(context, &list->points, start + count));
    memcpy(list->points.items + start, points, count * sizeof *points);
    return VECTOR_PUSH(context, &list->entries, (piece_entry){(uint32_t)count, list->region});
}

trigon_status piece_list_add(trigon_context *context, piece_list *list, point_vector *loop) {
    ASSERT(loop->count >= 3);
    size_t most = list->max_corners ? list->max_corners : SIZE_MAX;
    if (list->max_corners)
        drop_straight_angles(loop);
    /* Each lap cuts pieces off all the way round, which keeps them fatter than a fan would. */
    while (loop->count > most) {
        size_t kept = 0, at = 0;
        for (; at + most <= loop->count && kept + loop->count - at > most; at += most - 1) {
            TRY(append(context, list, loop->items + at, most));
            loop->items[kept++] = loop->items[at];
        }
        memmove(loop->items + kept, loop->items + at, (loop->count - at) * sizeof *loop->items);
        loop->count -= at - kept;
    }
    return append(context, list, loop->items, loop->count);
}
