/* Bodies swept through a layer, which may lie in several indexes. */
#ifndef TRIGON_COLLIDE_LAYER_SWEEP_H
#define TRIGON_COLLIDE_LAYER_SWEEP_H

#include "core/locate/index.h"

#define SWEEP_MOST_PERIODS 4

/* Its discs must all be in the plane, but for those that its mask hides. */
typedef struct swept_index {
    index_view view;
    const uint64_t *keys;  /* that order its regions among all; NULL if their numbers do */
    uint32_t first_number; /* a hit names a region by this, plus its number here */
} swept_index;

typedef struct swept_layer {
    const swept_index *indexes;
    size_t count;
    /* 0, or the period of x. The layer is then complete within half a period of 0. Each body must lie in that
     * range or have copies that do, and reach no more than SWEEP_MOST_PERIODS beyond it. */
    double period;
} swept_layer;

/* Has the contract of trigon_sweep_regions. */
trigon_status layer_sweep_bodies(trigon_context *context, swept_layer layer, const trigon_body *bodies,
                                 size_t count, trigon_sweep_options options, trigon_hits *hits);

#endif
