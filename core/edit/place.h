/* Putting a live mesh's vertices into its triangulation, and taking them out. */
#ifndef TRIGON_EDIT_PLACE_H
#define TRIGON_EDIT_PLACE_H

#include "core/edit/live.h"

/* Lifts the constraints at those of the vertices that are in use, and takes them out. */
trigon_status place_take_out(trigon_context *context, trigon_mesh *mesh, const index_vector *departures);

/* Puts in the listed vertices or, if there are no triangles, all that are not idle. Then lays the
 * constraints. Reuses the list. A conflict that no one vertex brings about is put down to
 * `cause`. */
trigon_status place_settle(trigon_context *context, trigon_mesh *mesh, index_vector *arrivals,
                           uint32_t cause);

/* Puts in those of the arrivals that are out of the triangulation and whose places are free, and leaves the
 * rest for place_settle. Reorders them. */
trigon_status place_put_in_early(trigon_context *context, trigon_mesh *mesh, index_vector *arrivals);

#endif
