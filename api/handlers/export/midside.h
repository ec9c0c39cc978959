/* Putting the mid-side nodes of edges along an arc on that arc. */
#ifndef TRIGON_API_EXPORT_MIDSIDE_H
#define TRIGON_API_EXPORT_MIDSIDE_H

#include "api/handlers/export/model.h"
#include "core/space/arc.h"

/* The arc of a tag and a side, or NULL. */
const curved_side *midside_find_arc(const mesh_legend *legend, uint32_t tag, uint32_t side);

/* Moves the middle of a quadratic model's edge onto the arc. It stays where it is if an edit has taken an end
 * of the edge off the arc, or if an element would fold over. `other` is the second element, or TRIGON_NONE.
 */
void midside_bend(mesh_model *model, const model_edge *edge, uint32_t other, const curved_side *arc);

/* The piece of an arc between two points. It has no bulge if an edit has moved either off the arc. */
circular_arc midside_arc_between(const curved_side *arc, trigon_point from, trigon_point to);

#endif
