/* Testing a short array of boxes against one, without a branch on each. */
#ifndef TRIGON_SPACE_BOX_MASK_H
#define TRIGON_SPACE_BOX_MASK_H

#include "core/space/box.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* A bit for each of up to 32 boxes that meets `box`. */
static inline uint32_t boxes_meeting(const trigon_box *boxes, uint32_t count, trigon_box box) {
    uint32_t mask = 0;
    for (uint32_t i = count; i-- > 0;) {
#ifdef __SSE2__
        __m128d from_below = _mm_cmple_pd(_mm_loadu_pd(&boxes[i].min.x), _mm_set_pd(box.max.y, box.max.x));
        __m128d from_above = _mm_cmple_pd(_mm_set_pd(box.min.y, box.min.x), _mm_loadu_pd(&boxes[i].max.x));
        mask = 2 * mask + (_mm_movemask_pd(_mm_and_pd(from_below, from_above)) > 2);
#else
        mask = 2 * mask + boxes_meet(boxes[i], box);
#endif
    }
    return mask;
}

#endif
