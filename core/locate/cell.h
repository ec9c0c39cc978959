/* A square of the grid, and which of its 4 x 4 children a facet or a line meets. */
#ifndef TRIGON_LOCATE_CELL_H
#define TRIGON_LOCATE_CELL_H

#include "core/locate/frame.h"

enum {
    CELL_CHILDREN = 16
};

typedef struct grid_cell {
    fixed_point corner;
    uint32_t bits; /* its side is 2^bits quanta */
} grid_cell;

/* Children are numbered by rows. */
static inline grid_cell cell_child(grid_cell cell, uint32_t child) {
    uint32_t bits = cell.bits - 2;
    return (grid_cell){
        {cell.corner.x + ((uint64_t)(child & 3) << bits), cell.corner.y + ((uint64_t)(child >> 2) << bits)},
        bits};
}

/* A cell's children, each widened by a margin. */
typedef struct cell_sieve {
    trigon_point corner;
    double per_quantum; /* a child's side is 1 */
    float margin;
} cell_sieve;

/* `margin` is in quanta, and may be negative down to a quarter of a child's side. */
cell_sieve cell_sieve_make(grid_cell cell, double margin);

/* Sets of children, one bit each. They may hold a child that is missed by under 2^-13 of its side. */
typedef struct cell_contact {
    uint16_t area;  /* those that the facet meets */
    uint16_t rings; /* those that its ring sides meet */
} cell_contact;

struct facet;

cell_contact cell_sieve_test(const cell_sieve *sieve, const struct facet *item);

/* For the line through two places: in the low half the children that reach its left, and in the high half
 * those that reach its right. */
uint32_t cell_sieve_line(const cell_sieve *sieve, fixed_point from, fixed_point to);

#endif
