/* Laying an input on its given surface, so that no later step can move that. */
#ifndef TRIGON_TRIANGULATE_DRAPE_H
#define TRIGON_TRIANGULATE_DRAPE_H

#include "core/triangulate/given_surface.h"

/* Builds the input's arrangement again with the surface's creases, and gives each vertex the surface's
 * height. The creases' subsegments come last, and have TRIGON_NONE as their source. A breakline becomes one
 * edge for each stretch between its crossings. */
trigon_status drape(trigon_context *context, const trigon_mesh_input *input, const given_surface *surface,
                    arrangement *area, height_field *field);

#endif
