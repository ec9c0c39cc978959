/* A quick test that a leg meets no edge. A track's legs follow each other, so one search for polygons serves
 * several. */
#ifndef TRIGON_TRACK_SIEVE_H
#define TRIGON_TRACK_SIEVE_H

#include "core/track/fences.h"

/* Starts as zeros. */
typedef struct leg_sieve {
    index_vector near;
    size_t pause; /* legs to let through untested, which pays for a search that found too much */
} leg_sieve;

/* Copies the legs, with a NaN in each that misses the boxes of all the view's polygons. One that has a NaN
 * already has it in `from`. */
trigon_status sieve_legs(trigon_context *context, leg_sieve *sieve, index_view view,
                         const trigon_segment *legs, size_t count, trigon_segment *kept);

#endif
