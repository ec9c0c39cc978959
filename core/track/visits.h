/* Turning each leg's passages into visits, events and totals. */
#ifndef TRIGON_TRACK_VISITS_H
#define TRIGON_TRACK_VISITS_H

#include "core/track/margin.h"
#include "trigon/track.h"

typedef struct open_visit {
    trigon_visit visit;
    bool is_inside; /* the fence holds the last fix; otherwise its margin does */
    bool is_new;    /* it began in this call */
    double counted_from, length;
} open_visit;

/* Orders the events of one leg. At one time, visits that were open come before those that begin. */
typedef struct ranked_event {
    trigon_event event;
    uint64_t key;
    uint32_t serial;
    bool begins_now;
} ranked_event;

typedef struct ranked_total {
    trigon_track_total total;
    uint64_t key;
    size_t serial;
} ranked_total;

typedef VECTOR(open_visit) visit_vector;

/* Starts as zeros but for the first group. */
typedef struct visit_log {
    trigon_context *context;
    const fence_set *fences;
    trigon_track_options options;

    visit_vector open, next; /* ascending by fence */
    VECTOR(ranked_event) pending;
    VECTOR(ranked_total) ended;
    VECTOR(trigon_event) events;
    VECTOR(trigon_track_total) totals;
    VECTOR(trigon_visit) visits;
    margin_search margin;
} visit_log;

void visit_log_free(visit_log *log);

/* A move from one fix to the next. In a jump the track waits at the first, and then is at the second. */
typedef struct track_leg {
    trigon_fix from, to;
    bool is_jump;
} track_leg;

/* Forgets any earlier track, and opens the state's visits. A jump to the state's fix must come next. */
trigon_status visits_begin(visit_log *log, const trigon_track_state *state);
/* The passages are joined. For a jump they are of the fences that hold its end. Otherwise a fence with none
 * is taken to be as it was. */
trigon_status visits_advance(visit_log *log, const track_leg *leg, const passage *passages, size_t count);
/* Fills `totals` and `visits`, at the time of the last fix. */
trigon_status visits_finish(visit_log *log, double time);

#endif
