/* The bounds that a mesh's PUT asked for, which an edit may restore. */
#ifndef TRIGON_API_MESHES_BOUNDS_H
#define TRIGON_API_MESHES_BOUNDS_H

#include "api/base/text.h"
#include "core/edit/revision.h"

/* Appends the bounds as they are stored, all in float64: the members of stored_bounds in bounds.c; x, y, size
 * and growth of each source; each region's size; the field's points; and their sizes. Arcs are in the legend.
 */
void mesh_bounds_encode(const revision_bounds *bounds, text_buffer *out);

/* The bounds borrow from the bytes, which are aligned. Returns false if those make no sense. */
bool mesh_bounds_decode(text_span bytes, revision_bounds *bounds);

#endif
