/* Keeping the vertices that are added along an arc on it, rather than on its chords. */
#ifndef TRIGON_TRIANGULATE_CURVES_H
#define TRIGON_TRIANGULATE_CURVES_H

#include "core/triangulate/arcs.h"
#include "core/triangulate/builder.h"

/* Moves each vertex at which an input segment crosses a chord along the segment onto the arc, if that turns
 * no triangle over. */
trigon_status curves_place_crossings(trigon_context *context, const trigon_mesh_input *input,
                                     const straight_rings *rings, arrangement *area);

/* Whether an edge can bulge to its arc without running into anything outside the regions. Adds to *steps. */
bool curves_has_room(const triangle_mesh *mesh, mesh_segment ends, circular_arc chord, size_t *steps);

/* Sets builder->arcs, before refinement. A subsegment stays straight if its arc would run into something
 * outside the regions, since refinement does not look there. */
trigon_status curves_survey(trigon_context *context, const trigon_mesh_input *input,
                            const straight_rings *rings, mesh_builder *builder);

/* Warns of the vertex along a subsegment that is furthest from its chord's arc, if that is by more than
 * `slack` and a small share of the chord. The subsegment's end counts if `with_end` is set. */
void curves_check(const mesh_builder *builder, size_t subsegment, circular_arc chord, double slack,
                  bool with_end, trigon_warnings *warnings);

/* Does that for every chord, after refinement. */
trigon_status curves_report(trigon_context *context, const trigon_mesh_input *input,
                            const straight_rings *rings, const mesh_builder *builder, double slack,
                            trigon_warnings *warnings);

#endif
