/* How long a track that is outside a fence stays within a margin of it. */
#ifndef TRIGON_TRACK_MARGIN_H
#define TRIGON_TRACK_MARGIN_H

#include "core/track/fences.h"

typedef struct share_range {
    double low, high;
} share_range;

/* Starts as zeros but for the first group. The margin is above 0. */
typedef struct margin_search {
    trigon_context *context;
    const fence_set *fences;
    double margin;
    bool in_metres, wraps;

    VECTOR(share_range) ranges;
    bool is_covered; /* one of them is the whole piece, so no more are needed */
} margin_search;

/* Whether a point is within the margin of a fence's boundary. A masked fence has none. */
trigon_status margin_holds(margin_search *search, uint32_t fence, trigon_point point, bool *holds);
/* Sets *reach to the share, from `first` to `last`, up to which a leg stays so. */
trigon_status margin_reach(margin_search *search, uint32_t fence, trigon_segment leg, double first,
                           double last, double *reach);

#endif
