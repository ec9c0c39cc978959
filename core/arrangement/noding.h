/* Getting edges that may cross into a mesh, which takes none that do. */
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
} noding_options;

/* Builds the mesh, vertex_of, the unsorted subsegments and the snap error from the arrangement's points and
 * edges. Changes nothing if no edges cross. Otherwise splits them at their rounded crossings, and lets the
 * mesh's exact tests say whether that made new ones; if a few such rounds do not settle it, snap-rounds. */
trigon_status noding_run(trigon_context *context, arrangement *result, noding_options options,
                         bool *overlapped);

#endif
