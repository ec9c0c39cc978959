/* Closing the edges that rounding leaves in rings, as where a circle computed to 2 pi misses its start. */
#ifndef TRIGON_TRIANGULATE_SHORT_EDGES_H
#define TRIGON_TRIANGULATE_SHORT_EDGES_H

#include "core/mesh/mesh.h"

/* Makes equal each run of a ring's points that are within some ulps of each other, if the ring is far larger
 * than that. The regions then borrow their points from *copy, which starts as zeros and stays so if there is
 * no such run. Each ring that changes is a near miss in `warnings`, unless that is NULL. */
trigon_status short_edges_close(trigon_context *context, trigon_regions *regions, point_vector *copy,
                                trigon_warnings *warnings);

#endif
