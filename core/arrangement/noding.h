/* Noding: splitting edges where they cross, since a mesh takes no crossing constraints. */
#ifndef TRIGON_ARRANGEMENT_NODING_H
#define TRIGON_ARRANGEMENT_NODING_H

#include "core/arrangement/arrangement.h"

/* Splitting rounds that are tried before snap rounding. Each moves a subsegment by at most 2^-50.5 of the
 * largest coordinate, which gives the bound on an arrangement's snap error. */
enum {
    NODING_ROUNDS = 8
};

typedef struct noding_options {
    size_t fixed_points;      /* this many of the first points never move */
    uint32_t first_ring_edge; /* the edges from here on toggle EDGE_ODD */
    unsigned rounds;          /* at most NODING_ROUNDS */
    double weld; /* if above 0, edges are first led through the points of `stayed` that are this near */
    const index_vector *stayed;
} noding_options;

/* Builds the mesh, vertex_of, the unsorted subsegments and the snap error from the arrangement's points and
 * edges. If no edges cross, no point is added or moved. Otherwise the edges are split at their rounded
 * crossings. Rounding can make new crossings, so this is repeated for a few rounds. If crossings remain after
 * those, it falls back on snap rounding. */
trigon_status noding_run(trigon_context *context, arrangement *result, noding_options options,
                         bool *overlapped);

#endif
