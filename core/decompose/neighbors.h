/* Which pieces share an edge. */
#ifndef TRIGON_DECOMPOSE_NEIGHBORS_H
#define TRIGON_DECOMPOSE_NEIGHBORS_H

#include "trigon/decompose.h"

/* Allocates and fills the `neighbors` of a trigon_decomposition, by sorting the edges. */
trigon_status neighbors_find(trigon_context *context, const trigon_pieces *pieces, uint32_t **neighbors);

#endif
