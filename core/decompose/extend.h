/* The pieces that rays from the reflex vertices leave. */
#ifndef TRIGON_DECOMPOSE_EXTEND_H
#define TRIGON_DECOMPOSE_EXTEND_H

#include "core/decompose/piece_list.h"
#include "core/decompose/width.h"

/* Replaces the list's pieces. The partition is one just started. Each piece is the convex hull of an exact
 * piece's rounded corners, and is left out only if those fall on one line. */
trigon_status extend_edges(trigon_context *context, const partition *triangles, const width_scale *scale,
                           piece_list *list);

#endif
