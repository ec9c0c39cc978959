/* The width of a convex piece, and what a narrow one costs when two partitions are compared. */
#ifndef TRIGON_DECOMPOSE_WIDTH_H
#define TRIGON_DECOMPOSE_WIDTH_H

#include "core/decompose/partition.h"

enum {
    /* The cost of a piece, to which its penalty is added. A sliver's penalty is greater. That of a piece
     * which is only narrow is so small that it breaks ties and no more. */
    PIECE_COST = 4096
};

/* Zeros give no piece a penalty. */
typedef struct width_scale {
    double narrow, sliver; /* the widths under which a piece of this area is called so */
    double min_width;      /* the caller's */
} width_scale;

/* The scale of an area, from its partition just started. */
width_scale width_scale_of(const partition *triangles, double min_width);

/* Never grows with the width. */
uint32_t width_penalty(const width_scale *scale, double width);

/* The least distance between parallel lines that hold a convex, counter-clockwise loop of positive area. */
double width_of_loop(const trigon_point *points, size_t count);
double width_of_triangle(trigon_point a, trigon_point b, trigon_point c);

#endif
