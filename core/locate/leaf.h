/* What a cell holds when rings pass through it: prepared triangles, runs of edges, or a list of polygons. */
#ifndef TRIGON_LOCATE_LEAF_H
#define TRIGON_LOCATE_LEAF_H

#include "core/locate/frame.h"

enum {
    LEAF_MOST_ROWS = 32,
    LEAF_REGION_BITS = 28,
    /* A leaf measures its cell in 2^15 steps each way, from the middle. */
    LEAF_STEP_BITS = 15,
    LEAF_HALF = 1 << (LEAF_STEP_BITS - 1),
    /* A side is the line A x + B y + C, positive inside, with |A| + |B| scaled to this before rounding. */
    LEAF_NORM = INT16_MAX,
    /* Its value errs by at most LEAF_HALF from rounding A and B, 1 from rounding C, LEAF_NORM / 2 from
     * taking the middle of the point's step, and LEAF_NORM from slack, which must be at most one step. */
    LEAF_ERROR = 1 << 16,
    /* LEAF_ERROR is added to C. So a negative value is surely outside, and one over this is surely inside. */
    LEAF_SURE = 2 * LEAF_ERROR,
    /* Kernels read whole vectors, so this many bytes after the last leaf must be readable. */
    LEAF_OVERRUN = 64
};

/* Columns of `count` words follow the header: these for triangles, those of run.h for runs, and one of
 * polygons for a list. Rows are in order of polygon. */
typedef enum leaf_column {
    COLUMN_REGION,
    COLUMN_BOX,   /* bytes, in 256ths of the cell: min x, min y, 255 - max x, 255 - max y */
    COLUMN_SLOPE, /* for each side, A and B as 16-bit halves */
    COLUMN_OFFSET = COLUMN_SLOPE + 3, /* for each side, C */
    LEAF_COLUMNS = COLUMN_OFFSET + 3
} leaf_column;

typedef struct grid_leaf {
    uint32_t cover;  /* the regions that hold the whole cell */
    uint32_t lowest; /* of those, or TRIGON_NONE */
    uint32_t count;
    uint16_t columns;
    uint16_t step_bits; /* for triangles, a step is 2^step_bits quanta */
} grid_leaf;

/* The room that a leaf takes, in headers. */
static inline size_t leaf_length(size_t count, size_t columns) {
    return 1 + (count * columns + 3) / 4;
}

static inline const uint32_t *leaf_words(const grid_leaf *leaf, size_t column) {
    return (const uint32_t *)(leaf + 1) + column * leaf->count;
}

/* For triangles or runs. */
static inline uint32_t leaf_region(const grid_leaf *leaf, uint32_t row) {
    return leaf_words(leaf, COLUMN_REGION)[row] & ((1U << LEAF_REGION_BITS) - 1);
}

/* A point to test against a leaf's triangles, packed to match the slope and box columns. */
typedef struct leaf_probe {
    const grid_leaf *leaf;
    uint32_t steps, box;
} leaf_probe;

static inline leaf_probe leaf_probe_make(const grid_leaf *leaf, fixed_point place) {
    uint32_t mask = (1U << LEAF_STEP_BITS) - 1;
    uint32_t x = (uint32_t)(place.x >> leaf->step_bits) & mask;
    uint32_t y = (uint32_t)(place.y >> leaf->step_bits) & mask;
    uint32_t coarse = x >> (LEAF_STEP_BITS - 8) | y >> (LEAF_STEP_BITS - 8) << 8;
    return (leaf_probe){leaf, ((x - LEAF_HALF) & 0xffff) | (y - LEAF_HALF) << 16, coarse | ~coarse << 16};
}

/* One bit for each row: those whose polygon may hold or touch the point, and among them those whose polygon
 * surely holds it strictly inside. */
typedef struct leaf_verdict {
    uint32_t maybe, sure;
} leaf_verdict;

/* Drops the bits of lanes past the leaf's end, and `sure` bits that the box refuted. */
static inline leaf_verdict leaf_verdict_make(const grid_leaf *leaf, uint32_t maybe, uint32_t sure) {
    maybe &= (uint32_t)(((uint64_t)1 << leaf->count) - 1);
    return (leaf_verdict){maybe, sure & maybe};
}

struct facet;

/* Fills a row of triangles after a finished header, for the cell with this lowest corner. */
void leaf_prepare(grid_leaf *leaf, size_t row, fixed_point corner, const struct facet *item, uint32_t region);

#endif
