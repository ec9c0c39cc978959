/* The pieces that rays from the reflex vertices leave. */
#ifndef TRIGON_DECOMPOSE_EXTEND_H
#define TRIGON_DECOMPOSE_EXTEND_H

#include "core/decompose/optimal_partition.h"
#include "core/decompose/piece_list.h"

/* Replaces the list's pieces. The partition is one just started. Each piece is the convex hull of an exact
 * piece's rounded corners, and is left out only if those fall on one line. It may have more than max_corners.
 */
trigon_status extend_edges(trigon_context *context, const partition *triangles, const piece_rules *rules,
                           piece_list *list);

#endif
