/* Where a leg crosses the rim of a disc, or a margin round it. */
#ifndef TRIGON_TRACK_RIMS_H
#define TRIGON_TRACK_RIMS_H

#include "core/track/fences.h"

/* Adds the passages of a flushed leg of some length through a source's discs. They agree with locate at the
 * leg's ends. `near` is working room. */
trigon_status rims_add_passages(trigon_context *context, const fence_source *source, trigon_segment leg,
                                index_vector *near, passage_vector *passages);

/* A disc with a margin. One in the other unit than the radius is measured along the radius. */
typedef struct widened_disc {
    const region_disc *disc;
    const ground_map *ground;
    double margin;
    bool in_metres;
} widened_disc;

bool rim_holds(const widened_disc *rim, trigon_point point);
/* The share, from `first` to `last`, up to which the leg stays within the margin. */
double rim_reach(const widened_disc *rim, trigon_segment leg, double first, double last);

#endif
