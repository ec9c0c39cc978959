/* A run is a straight chain of subsegments that no other joins. A mesh that is refined a second time has its
 * segments cut up already, and its runs stand for them in telling which angles are exempt. Otherwise each
 * refinement would fill the sharp corners with smaller triangles than the last. */
#ifndef TRIGON_TRIANGULATE_RUNS_H
#define TRIGON_TRIANGULATE_RUNS_H

#include "core/triangulate/builder.h"

/* Sets builder->runs, before refinement. */
trigon_status runs_find(trigon_context *context, mesh_builder *builder);

/* Whether two vertices lie on runs that meet at under the least angle, with triangles beyond one of them. */
bool runs_span_small_angle(const mesh_builder *builder, uint32_t one, uint32_t other);

#endif
