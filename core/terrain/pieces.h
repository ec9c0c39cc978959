/* The piece that two triangles have in common, and the volumes between their planes over it.
 *
 * How triangles meet cannot be predicted, so a piece is always cut and measured by the same steps, with no
 * branch. A batch of them then runs in the processor's vectors, with the same results for any width. */
#ifndef TRIGON_TERRAIN_PIECES_H
#define TRIGON_TERRAIN_PIECES_H

#include "trigon/geometry.h"

enum {
    PIECE_CORNERS = 6, /* some may coincide */
    PIECE_BATCH = 64
};

/* A counter-clockwise triangle, relative to its first corner. */
typedef struct piece_frame {
    trigon_point sides[2]; /* to the other two */
    double rises[2];
    double area; /* twice it; above 0 */
} piece_frame;

/* Twice the area, and six times the volumes where the frame is above and below the other triangle. */
typedef struct piece_measures {
    double area, cut, fill;
} piece_measures;

/* Pairs of a frame and another counter-clockwise triangle, which is given relative to the frame. */
typedef struct piece_batch {
    double side_x[2][PIECE_BATCH], side_y[2][PIECE_BATCH], rises[2][PIECE_BATCH];
    double x[3][PIECE_BATCH], y[3][PIECE_BATCH], z[3][PIECE_BATCH];
    double area[PIECE_BATCH], cut[PIECE_BATCH], fill[PIECE_BATCH]; /* the measures */
    size_t count;
} piece_batch;

static inline void pieces_add(piece_batch *batch, const piece_frame *frame, const trigon_point corners[3],
                              const double heights[3]) {
    size_t at = batch->count++;
    for (int i = 0; i < 2; i++) {
        batch->side_x[i][at] = frame->sides[i].x;
        batch->side_y[i][at] = frame->sides[i].y;
        batch->rises[i][at] = frame->rises[i];
    }
    for (int i = 0; i < 3; i++) {
        batch->x[i][at] = corners[i].x;
        batch->y[i][at] = corners[i].y;
        batch->z[i][at] = heights[i];
    }
}

/* The cuts are rounded, which costs only a sliver as thin as the rounding, also where edges nearly coincide.
 * Such a sliver's measures may be negative. */
void pieces_measure(piece_batch *batch);

/* Of the whole frame, whose first corner is `depth` above a level plane. */
piece_measures piece_over_level(const piece_frame *frame, double depth);

/* The corners of one piece, as shares from 0 to 1 of the frame's two sides. */
void piece_outline(const piece_frame *frame, const trigon_point corners[3],
                   trigon_point shares[PIECE_CORNERS]);

#endif
