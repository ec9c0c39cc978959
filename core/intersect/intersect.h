/* trigon_intersect for a layer of several indexes, with discs, maps and the antimeridian. */
#ifndef TRIGON_INTERSECT_INTERSECT_H
#define TRIGON_INTERSECT_INTERSECT_H

#include "core/intersect/rim.h"

typedef struct numbered_view {
    index_view view;
    uint32_t first_region; /* added to its regions' numbers */
} numbered_view;

typedef struct intersect_job {
    const numbered_view *views;
    size_t view_count;
    trigon_features features;
    const region_disc *discs; /* the features that are discs, ascending */
    size_t disc_count;
    trigon_intersect_options options;
    layer_maps maps;
    const ground_map *output; /* NULL, or a map through which clipped geometry goes */
    /* Features are laid down once for each turn of the globe, so only what is within `globe` counts. That
     * holds for a disc in metres on a layer in degrees, too. */
    bool wraps;
    trigon_box globe;
    bool *has_no_size; /* NULL, or all false; then set for each feature with neither area nor length */
} intersect_job;

trigon_status index_intersect(trigon_context *context, const intersect_job *job, trigon_overlaps *overlaps);

#endif
