/* Warnings about a polygon's edges that meet where they should not. */
#ifndef TRIGON_ARRANGEMENT_SELF_INTERSECTIONS_H
#define TRIGON_ARRANGEMENT_SELF_INTERSECTIONS_H

#include "core/arrangement/rings.h"
#include "core/arrangement/subsegment_map.h"

/* Warns of each edge that a polygon runs along twice, each vertex that a ring passes twice, and each crossing
 * of a polygon's rings. `map` may be NULL if no edge was constrained twice. */
trigon_status self_intersections_report(trigon_context *context, arrangement *result, const ring_table *rings,
                                        const subsegment_map *map, trigon_warnings *warnings);

#endif
