/* Keeping vertices out of the slivers between arcs and their chords. Where arcs come near each other, as in a
 * thin coat or a cusp, their chords would otherwise cross. */
#ifndef TRIGON_TRIANGULATE_CHORDS_H
#define TRIGON_TRIANGULATE_CHORDS_H

#include "core/triangulate/arc_noding.h"

/* Halves each edge that has a vertex or one of `points` between it and its arc, until none has. No arc is
 * more than a quarter of a circle. */
trigon_status chords_clear(trigon_context *context, ring_edge_vector *chords, const trigon_point *points,
                           size_t point_count);

#endif
