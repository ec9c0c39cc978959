/* The leaves of a grid that a segment passes through. */
#ifndef TRIGON_LOCATE_TRAVERSE_H
#define TRIGON_LOCATE_TRAVERSE_H

#include "core/locate/grid.h"

/* Replaces `entries` with those of the leaves that a flushed segment passes through, and perhaps of some
 * beside them, ascending and once each. */
trigon_status grid_traverse(trigon_context *context, const layer_grid *grid, trigon_point from,
                            trigon_point to, index_vector *entries);
/* The same for a box, in no order. */
trigon_status grid_traverse_box(trigon_context *context, const layer_grid *grid, trigon_box box,
                                index_vector *entries);

#endif
