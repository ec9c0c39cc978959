/* A convex piece of an overlay, in the coordinates of the triangle that it lies in: that triangle's corners
 * are (0, 0), (1, 0) and (0, 1). Clipping is Sutherland and Hodgman's. It is rounded, but always gives a
 * closed polygon, so edges that nearly coincide cost only a sliver as thin as the rounding. */
#ifndef TRIGON_TERRAIN_PIECE_H
#define TRIGON_TERRAIN_PIECE_H

#include "core/space/plane.h"

/* Rounding may bend a piece, and a cut then adds half as many corners again: 3, 4, 6, 9, 13. A cut writes one
 * more than it keeps. */
#define PIECE_MOST_CORNERS 14

typedef struct piece_corner {
    trigon_point at;
    double depth; /* of the other surface below this one */
} piece_corner;

typedef struct overlay_piece {
    size_t count;
    piece_corner corners[PIECE_MOST_CORNERS];
} overlay_piece;

/* The sides of the triangle, and of the line where the surfaces meet. */
typedef enum piece_side {
    SIDE_FIRST,
    SIDE_SECOND,
    SIDE_THIRD,
    SIDE_CUT,
    SIDE_FILL
} piece_side;

/* Negative for a corner that is not on that side. */
static inline double piece_margin(const piece_corner *corner, piece_side side) {
    return side == SIDE_FIRST    ? corner->at.y
           : side == SIDE_SECOND ? 1 - corner->at.x - corner->at.y
           : side == SIDE_THIRD  ? corner->at.x
           : side == SIDE_CUT    ? corner->depth
                                 : -corner->depth;
}

/* Which corners are kept cannot be predicted, so each candidate is written, and counted only if it is one. */
static inline void piece_clip(const overlay_piece *whole, piece_side side, overlay_piece *part) {
    size_t count = 0;
    for (size_t i = 0, before = whole->count - 1; i < whole->count; before = i++) {
        piece_corner a = whole->corners[before], b = whole->corners[i];
        double from = piece_margin(&a, side), to = piece_margin(&b, side);
        bool crosses = (from < 0) != (to < 0);
        double share = from / (from - to);
        part->corners[count] =
            (piece_corner){point_between(a.at, b.at, share), a.depth + share * (b.depth - a.depth)};
        count += crosses;
        part->corners[count] = b;
        count += !(to < 0);
    }
    part->count = count;
}

/* Leaves the part of a piece that is in the triangle, in it or in `spare`, and returns that. */
static inline const overlay_piece *piece_clip_to_triangle(overlay_piece *piece, overlay_piece *spare) {
    piece_clip(piece, SIDE_FIRST, spare);
    piece_clip(spare, SIDE_THIRD, piece);
    piece_clip(piece, SIDE_SECOND, spare);
    /* In a sliver's coordinates other points are vast, and their rounding may leave a corner far outside. */
    for (piece_corner *corner = spare->corners; corner < spare->corners + spare->count; corner++)
        corner->at = (trigon_point){lesser(greater(corner->at.x, 0), 1), lesser(greater(corner->at.y, 0), 1)};
    return spare;
}

typedef struct piece_measures {
    double area, volume; /* twice the one, and six times the other */
    double least_depth, most_depth;
} piece_measures;

static inline piece_measures piece_measure(const overlay_piece *piece) {
    if (piece->count < 3)
        return (piece_measures){0};
    const piece_corner *at = piece->corners;
    piece_measures sum = {0, 0, lesser(at[0].depth, at[1].depth), greater(at[0].depth, at[1].depth)};
    for (size_t i = 2; i < piece->count; i++) {
        double area = point_cross(point_minus(at[i - 1].at, at[0].at), point_minus(at[i].at, at[0].at));
        sum = (piece_measures){sum.area + area,
                               sum.volume + area * (at[0].depth + at[i - 1].depth + at[i].depth),
                               lesser(sum.least_depth, at[i].depth), greater(sum.most_depth, at[i].depth)};
    }
    return sum;
}

#endif
