/* Deciding which triangles are inside which region. */
#ifndef TRIGON_ARRANGEMENT_LABEL_H
#define TRIGON_ARRANGEMENT_LABEL_H

#include "core/arrangement/rings.h"
#include "core/arrangement/subsegment_map.h"

/* Labels the triangles, and warns of misplaced holes, overlapping polygons and polygons with no area. The map
 * is read only if there are several rings. */
trigon_status label_triangles(trigon_context *context, arrangement *result, const ring_table *rings,
                              const subsegment_map *map, trigon_warnings *warnings);

#endif
