/* What a moving body, b, meets of a set of cells, a: those of another body, or a region's edges. The cells
 * come one at a time, and the closest relation and its earliest time are kept. */
#ifndef TRIGON_COLLIDE_ENCOUNTER_H
#define TRIGON_COLLIDE_ENCOUNTER_H

#include "core/collide/body.h"
#include "core/collide/cast.h"
#include "core/collide/hit.h"
#include "core/collide/minkowski.h"

typedef struct cell_pair {
    convex_cell a, b;
    double time;
} cell_pair;

/* Starts as zeros but for the first three. Starting again reuses the memory. */
typedef struct encounter {
    trigon_context *context;
    double within;
    bool has_contacts;
    const placed_body *b;
    directed_line move; /* of b, as a sees it */
    trigon_point step;  /* the same, rounded */
    double margin;      /* wider than any rounding of a place */
    relation kind;
    double time, distance;    /* the distance is 0 until a near miss is found */
    cell_pair deciding;       /* the cells that gave them */
    VECTOR(cell_pair) others; /* for contacts: all that meet about as early */
    index_vector cells;
    minkowski_edge_vector edges;
} encounter;

void encounter_free(encounter *self);
void encounter_start(encounter *self, const placed_body *b, directed_line move);

/* Whether b overlaps from the start, so that no further cell can change the answer. */
static inline bool encounter_is_settled(const encounter *self) {
    return self->kind == OVERLAPPING && self->time == 0 && !self->has_contacts;
}

/* A box that holds all that b comes within a distance of, between two times. */
trigon_box encounter_box(const encounter *self, double from, double to, double distance);

/* Each takes a cell of a, whose points must last until the encounter is finished, with its box. The second is
 * for after the first has found all cells apart. */
trigon_status encounter_cast(encounter *self, const convex_cell *cell, trigon_box box);
trigon_status encounter_measure(encounter *self, const convex_cell *cell, trigon_box box);
/* Measures all the cells of a body, where both have from one to FEW_CELLS. */
trigon_status encounter_measure_small(encounter *self, const placed_body *a);

/* The contact has no depth, so it does not suit bodies that overlap at the start. `a_translation` carries its
 * points to where they are at the time. */
trigon_status encounter_finish(encounter *self, trigon_point a_translation, pair_hit *hit);

#endif
