/* Trimming long triangles from the outside of a mesh. */
#ifndef TRIGON_TRIANGULATE_PEEL_H
#define TRIGON_TRIANGULATE_PEEL_H

#include "core/arrangement/arrangement.h"

/* Takes the label from each triangle that has an edge longer than `max_edge`, and that can be reached from
 * outside the labelled area through such triangles. The first `segment_count` sources are segments, which bar
 * the way and never count as long. The edges round what is left are constrained, and added to the subsegments
 * with TRIGON_NONE as their source. If nothing is left, that is TRIGON_UNSUPPORTED. Linear time. */
trigon_status peel(trigon_context *context, arrangement *area, size_t segment_count, double max_edge);

#endif
