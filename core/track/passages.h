/* The parts of a leg that lie in polygons, from the edges that it meets. */
#ifndef TRIGON_TRACK_PASSAGES_H
#define TRIGON_TRACK_PASSAGES_H

#include "core/track/fences.h"

/* Starts as zeros but for the context. */
typedef struct passage_finder {
    trigon_context *context;
    passage_vector found;
    VECTOR(const trigon_edge_hit *) hits;
    index_vector near;
} passage_finder;

void passage_finder_free(passage_finder *finder);

/* Adds the passages of the regions that are hit, for a flushed leg of some length and its hits in order.
 * Those of a region's polygons may overlap. */
trigon_status passages_add(passage_finder *finder, const fence_source *source, trigon_segment leg,
                           const trigon_edge_hit *hits, size_t count);
/* For a region in which locate finds a point: false if that is only for a ring of one point, which has no
 * edge for a leg to meet. Adds the work done to *steps. */
bool passages_may_hold(const flat_index *index, uint32_t region, trigon_point point, size_t *steps);
/* Sorts them by fence and then along the leg, and joins those that meet. */
void passages_join(passage_vector *passages);

#endif
