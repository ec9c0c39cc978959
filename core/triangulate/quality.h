/* Measuring a mesh's labelled triangles. */
#ifndef TRIGON_TRIANGULATE_QUALITY_H
#define TRIGON_TRIANGULATE_QUALITY_H

#include "core/triangulate/bounds.h"

/* The angle that has this cotangent. */
double quality_degrees(double cotangent);

/* Sets all but `complete` and `exempt`. The last digits depend on which corner each triangle has first in
 * memory, unless they are to be `canonical`. */
trigon_status quality_measure(trigon_context *context, const triangle_mesh *mesh, bool canonical,
                              trigon_quality *quality);

/* The corners between constrained edges that are sharper than the least angle. Constrained edges enclose the
 * labelled triangles. */
size_t quality_count_exempt(const triangle_mesh *mesh, const mesh_bounds *bounds);

#endif
