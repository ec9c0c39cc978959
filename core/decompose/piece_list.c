#include "core/decompose/piece_list.h"

void piece_list_free(piece_list *list) {
    VECTOR_FREE(&list->points);
    VECTOR_FREE(&list->entries);
}

trigon_status piece_list_add(trigon_context *context, piece_list *list, const trigon_point *points,
                             size_t count) {
    TRY(VECTOR_APPEND(context, &list->points, points, count));
    return VECTOR_PUSH(context, &list->entries, (piece_entry){(uint32_t)count, list->region});
}

void piece_list_copy(const piece_list *list, trigon_pieces *pieces) {
    if (list->points.count > 0)
        memcpy(pieces->points + pieces->starts[pieces->count], list->points.items,
               list->points.count * sizeof *pieces->points);
    for (size_t piece = 0; piece < list->entries.count; piece++, pieces->count++) {
        pieces->regions[pieces->count] = list->entries.items[piece].region;
        pieces->starts[pieces->count + 1] = pieces->starts[pieces->count] + list->entries.items[piece].size;
    }
}
