/* The fixed-point coordinates that the grid works in. Their step is a quantum, 2^-32 of a root cell. */
#ifndef TRIGON_LOCATE_FRAME_H
#define TRIGON_LOCATE_FRAME_H

#include "core/exact/coordinates.h"
#include "core/space/box.h"

#include <string.h>

enum {
    ROOT_CELL_BITS = 32,
    ROOT_SIDE_BITS = 12
};

/* From here to twice this, doubles are one quantum apart, so adding it rounds a number of cells to quanta. */
#define FRAME_BIAS 0x1p20
#define FRAME_BIAS_BITS 0x4130000000000000U
/* The layer starts a little way into the second cell, so the cells round the rim are empty. */
#define FRAME_START (FRAME_BIAS + 1 + 1.0 / 67)

typedef struct fixed_point {
    uint64_t x, y;
} fixed_point;

typedef struct grid_frame {
    trigon_point origin;
    trigon_point limit; /* the middle of the last root cell, biased */
    double scale;       /* root cells to a unit of the plane */
    uint32_t width, height;
} grid_frame;

/* About `cells` square root cells over a box, which may be empty. */
grid_frame frame_fit(trigon_box box, size_t cells);

/* A flushed box that holds every point of the layer's box that is placed from `low` to `high`. */
trigon_box frame_box_of_places(const grid_frame *frame, fixed_point low, fixed_point high);

/* The difference and the product are under 2^44 quanta and err by 2^-53 of that each; the sum errs by half a
 * quantum. So the result is within 0.51 quanta. What lies outside the frame, and NaN, goes to its rim. Every
 * step is monotone, so of two values the one placed higher is higher. */
static inline uint64_t frame_coordinate(double value, double origin, double scale, double limit) {
    double biased = (coordinate_flush(value) - origin) * scale + FRAME_START;
    biased = lesser(greater(biased, FRAME_BIAS), limit);
    uint64_t bits;
    memcpy(&bits, &biased, sizeof bits);
    return bits - FRAME_BIAS_BITS;
}

static inline fixed_point frame_place(const grid_frame *frame, trigon_point point) {
    return (fixed_point){frame_coordinate(point.x, frame->origin.x, frame->scale, frame->limit.x),
                         frame_coordinate(point.y, frame->origin.y, frame->scale, frame->limit.y)};
}

/* frame_place for a flushed point within the frame's box, which needs no clamping. */
static inline fixed_point frame_place_vertex(const grid_frame *frame, trigon_point point) {
    double biased[2] = {(point.x - frame->origin.x) * frame->scale + FRAME_START,
                        (point.y - frame->origin.y) * frame->scale + FRAME_START};
    uint64_t bits[2];
    memcpy(bits, biased, sizeof bits);
    return (fixed_point){bits[0] - FRAME_BIAS_BITS, bits[1] - FRAME_BIAS_BITS};
}

static inline trigon_point fixed_point_value(fixed_point place) {
    return (trigon_point){(double)(int64_t)place.x, (double)(int64_t)place.y};
}

/* In quanta, how far a point and a ring can seem to be from where they are, one against the other: 0.51 for
 * rounding each, under 0.1 for evaluating an edge's line in doubles, and the snap error of noding. That
 * counts twice, because a ring that noding collapsed is guarded at one of its own points. */
static inline double frame_slack(const grid_frame *frame, double snap_error) {
    return 2 + 2 * snap_error * frame->scale * 0x1p32;
}

#endif
