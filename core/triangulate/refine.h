/* Delaunay refinement: adding vertices until the labelled triangles meet the bounds. */
#ifndef TRIGON_TRIANGULATE_REFINE_H
#define TRIGON_TRIANGULATE_REFINE_H

#include "core/triangulate/builder.h"

/* Constrained edges enclose the labelled triangles. Always ends. Sets *shortfall to a place where a bound is
 * still not met, or to NaN. */
trigon_status refine(trigon_context *context, mesh_builder *builder, trigon_point *shortfall);

#endif
