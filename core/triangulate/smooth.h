/* Laplacian smoothing of the vertices that refinement added, but for those on arcs. */
#ifndef TRIGON_TRIANGULATE_SMOOTH_H
#define TRIGON_TRIANGULATE_SMOOTH_H

#include "core/triangulate/builder.h"

/* Moves each to the mean of its neighbours, or along its subsegment toward that, and flips edges back to
 * Delaunay. A move is not made if it would lower the smallest angle round the vertex, make a triangle too
 * large or, in a complete mesh, leave an angle under the least. */
trigon_status smooth(trigon_context *context, mesh_builder *builder, unsigned rounds, bool is_complete);

#endif
