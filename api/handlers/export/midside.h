/* Putting the mid-side nodes of edges along an arc on that arc. */
#ifndef TRIGON_API_EXPORT_MIDSIDE_H
#define TRIGON_API_EXPORT_MIDSIDE_H

#include "api/catalog/meshes/legend.h"
#include "core/space/arc.h"

/* The arc of a tag and a side, or NULL. */
const curved_side *midside_find_arc(const mesh_legend *legend, uint32_t tag, uint32_t side);

/* Moves the middle of an edge onto its arc, unless an edit has taken an end of the edge off that. Returns
 * whether it did. */
bool midside_bend(const curved_side *arc, trigon_point from, trigon_point to, trigon_point *middle);

/* Whether a triangle of three corners and then three middles is folded over at a corner, or nearly so. */
bool midside_is_folded(const trigon_point at[6]);

/* The piece of an arc between two points. It has no bulge if an edit has moved either off the arc. */
circular_arc midside_arc_between(const curved_side *arc, trigon_point from, trigon_point to);

#endif
