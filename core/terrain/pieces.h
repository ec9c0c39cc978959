/* The pieces of an overlay within one triangle, in that triangle's coordinates: its corners are (0, 0),
 * (1, 0) and (0, 1). Pieces are triangles too, and are handled in batches. How each is cut cannot be
 * predicted, so the loops over them choose by tables and have no branches. */
#ifndef TRIGON_TERRAIN_PIECES_H
#define TRIGON_TERRAIN_PIECES_H

#include "trigon/geometry.h"

/* The most pieces that may be added. Each of three cuts may double them, and makes two corners for each. */
#define PIECES_MOST_ADDED 32
#define PIECES_MOST (8 * PIECES_MOST_ADDED)
#define PIECES_MOST_CORNERS (17 * PIECES_MOST_ADDED)

typedef struct piece_corner {
    trigon_point at;
    double depth; /* of the other surface below this one */
} piece_corner;

typedef struct overlay_piece {
    uint32_t corners[3];
} overlay_piece;

/* Set `count` to 0 to begin. */
typedef struct piece_batch {
    size_t count;
    overlay_piece items[PIECES_MOST];
    piece_corner corners[PIECES_MOST_CORNERS];
} piece_batch;

/* Returns the three corners of a new piece, for the caller to fill. None may be added after clipping. */
static inline piece_corner *pieces_add(piece_batch *batch) {
    uint32_t first = 3 * (uint32_t)batch->count;
    batch->items[batch->count++] = (overlay_piece){{first, first + 1, first + 2}};
    return &batch->corners[first];
}

/* Cuts off what is outside the triangle. The cuts are rounded, which costs only a sliver as thin as the
 * rounding, also where edges nearly coincide. */
void pieces_clip(piece_batch *batch);

/* For a triangle of area 1. The volumes are three times the true ones. */
typedef struct piece_sums {
    double area, cut, fill;
} piece_sums;

/* The sums do not depend on the order of the pieces. No depth at a corner is larger than `deepest`. */
piece_sums pieces_measure(const piece_batch *batch, double deepest);

#endif
