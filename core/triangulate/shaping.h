/* The steps that choose which of an arrangement's triangles and points a mesh keeps. */
#ifndef TRIGON_TRIANGULATE_SHAPING_H
#define TRIGON_TRIANGULATE_SHAPING_H

#include "core/triangulate/builder.h"

trigon_status shaping_check(trigon_context *context, const trigon_mesh_shaping *shaping);

/* Peels the builder's area and then thins it, as far as asked. `heights` has one for each vertex, or is NULL.
 * Call it before the builder is started. */
trigon_status shaping_apply(trigon_context *context, const trigon_mesh_input *input,
                            const trigon_mesh_shaping *shaping, const double *heights, mesh_builder *builder);

#endif
