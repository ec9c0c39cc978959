/* Collecting finished pieces. */
#ifndef TRIGON_DECOMPOSE_PIECE_LIST_H
#define TRIGON_DECOMPOSE_PIECE_LIST_H

#include "core/mesh/mesh.h"
#include "trigon/decompose.h"

typedef struct piece_entry {
    uint32_t size, region;
} piece_entry;

/* Starts as zeros. Each piece's points follow those of the one before. */
typedef struct piece_list {
    point_vector points;
    VECTOR(piece_entry) entries;
    uint32_t region; /* of the pieces being added */
} piece_list;

trigon_status piece_list_add(trigon_context *context, piece_list *list, const trigon_point *points,
                             size_t count);
void piece_list_free(piece_list *list);

/* Copies the list to the end of pieces that have room for it. */
void piece_list_copy(const piece_list *list, trigon_pieces *pieces);

#endif
