/* Following tracks through a set of fences, one after another on one thread. */
#ifndef TRIGON_TRACK_TRACKER_H
#define TRIGON_TRACK_TRACKER_H

#include "core/track/passages.h"
#include "core/track/sieve.h"
#include "core/track/visits.h"

/* The edges of one source that a batch of legs meets. */
typedef struct source_hits {
    const fence_source *source;
    trigon_edge_hits hits; /* empty if the source has only discs there */
} source_hits;

typedef struct tracker {
    visit_log log;
    passage_finder finder;
    leg_sieve sieve;
    VECTOR(const trigon_fix *) order;
    VECTOR(track_leg) legs;
    VECTOR(source_hits) met;
    bool has_long_leg; /* one would have gone the other way round, had the track wrapped */
} tracker;

/* Borrows the fences, which may change between tracks. */
tracker tracker_open(trigon_context *context, const fence_set *fences, trigon_track_options options);
void tracker_close(tracker *follower);

/* As trigon_track, with fences for regions, and totals in the order of their keys. The result is the
 * tracker's, and lasts until its next use. */
trigon_status tracker_follow(tracker *follower, const trigon_track_state *state, const trigon_fix *fixes,
                             size_t count, trigon_track_result *result);

#endif
