#include "core/track/sieve.h"

enum {
    GROUP_LEGS = 32,
    MOST_POLYGONS = 48
};

static trigon_status sieve_group(trigon_context *context, leg_sieve *sieve, index_view view,
                                 trigon_segment *legs, size_t count) {
    const outline_set *outlines = &view.index->outlines;
    /* The legs' boxes, laid out so that the loop over them is vectorised. */
    double left[GROUP_LEGS], bottom[GROUP_LEGS], right[GROUP_LEGS], top[GROUP_LEGS], gaps[GROUP_LEGS];
    trigon_box whole = BOX_EMPTY;
    for (size_t leg = 0; leg < GROUP_LEGS; leg++) {
        trigon_box box = leg >= count || isnan(legs[leg].from.x)
                             ? BOX_EMPTY
                             : box_of_segment(legs[leg].from, legs[leg].to);
        left[leg] = box.min.x;
        bottom[leg] = box.min.y;
        right[leg] = box.max.x;
        top[leg] = box.max.y;
        gaps[leg] = INFINITY;
        whole = box_union(whole, box);
    }
    TRY(box_tree_find(context, &view.index->polygon_tree, whole, &sieve->near));
    if (sieve->near.count > MOST_POLYGONS) {
        sieve->pause = 4 * sieve->near.count;
        return TRIGON_OK;
    }
    for (size_t i = 0; i < sieve->near.count; i++) {
        if (view.mask && !mask_admits(view.mask, outlines->regions[sieve->near.items[i]]))
            continue;
        trigon_box box = outline_box(outlines, sieve->near.items[i]);
        for (size_t leg = 0; leg < GROUP_LEGS; leg++)
            gaps[leg] = lesser(gaps[leg], greater(greater(left[leg] - box.max.x, box.min.x - right[leg]),
                                                  greater(bottom[leg] - box.max.y, box.min.y - top[leg])));
    }
    for (size_t leg = 0; leg < count; leg++)
        legs[leg].from.x = gaps[leg] <= 0 ? legs[leg].from.x : NAN;
    return context_spend(context, count * sieve->near.count / 4);
}

trigon_status sieve_legs(trigon_context *context, leg_sieve *sieve, index_view view,
                         const trigon_segment *legs, size_t count, trigon_segment *kept) {
    memcpy(kept, legs, count * sizeof *legs);
    for (size_t first = 0; first < count; first += GROUP_LEGS) {
        size_t size = count - first < GROUP_LEGS ? count - first : GROUP_LEGS;
        if (sieve->pause >= size)
            sieve->pause -= size;
        else
            TRY(sieve_group(context, sieve, view, kept + first, size));
    }
    return TRIGON_OK;
}
