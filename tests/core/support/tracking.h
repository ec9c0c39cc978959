/* Checks of a track's events against rational arithmetic, and against the same track in parts. */
#ifndef TRIGON_TESTS_TRACKING_H
#define TRIGON_TESTS_TRACKING_H

#include "tests/core/support/shapes.h"
#include "trigon/track.h"

enum {
    TRACKING_MOST_REGIONS = 64
};

/* The fixes are in order of time. With `on_lattice`, all coordinates are small whole numbers, and places
 * between fixes are checked too. Returns the number of events. */
size_t tracking_check(trigon_context *context, const trigon_index *index, const shapes *set,
                      trigon_track_options options, const trigon_fix *fixes, size_t count, bool on_lattice);

#endif
