/* The given surface is the constrained Delaunay triangulation of the places that were given a height, and of
 * the breaklines. A segment is a breakline if both its ends are such places, and a ring's edge if both its
 * ends have heights of their own. Other edges are draped on the surface. */
#ifndef TRIGON_TRIANGULATE_GIVEN_SURFACE_H
#define TRIGON_TRIANGULATE_GIVEN_SURFACE_H

#include "core/triangulate/arcs.h"
#include "core/triangulate/height_warnings.h"
#include "core/triangulate/heights.h"

typedef struct height_conflict {
    trigon_point at;
    trigon_height_pair heights;
} height_conflict;

/* Starts as zeros, but for the first three. */
typedef struct given_surface {
    const trigon_mesh_shaping *shaping;
    const straight_rings *rings;
    trigon_warnings *warnings;
    bool has_draped; /* some point of the input has no height of its own */
    VECTOR(height_conflict) conflicts;
    /* These are built only if they are needed. The edges of `area` are the breaklines, in order. */
    arrangement area;
    height_field field;
    index_vector origins; /* for each point that `area` was built from, the first of the input's there */
    bool *is_breakline;   /* for each edge of the input's arrangement */
} given_surface;

/* Follows heights_start, and does nothing if the input has no heights. Looks for conflicts. If the surface is
 * to be kept, it builds `area` and `field` again, with the creases as subsegments that have no source. */
trigon_status given_surface_start(trigon_context *context, const trigon_mesh_input *input, arrangement *area,
                                  height_field *field, given_surface *surface);

/* Settles a kept surface along arcs. Warns if the finished mesh has left the surface, and then of the
 * conflicts. */
trigon_status given_surface_report(trigon_context *context, const trigon_mesh_input *input,
                                   const mesh_builder *builder, height_field *field, given_surface *surface);

void given_surface_free(given_surface *surface);

#endif
