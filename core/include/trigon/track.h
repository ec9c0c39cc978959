/* When a moving point enters, dwells in and leaves each region. Nothing is kept between calls but the state
 * that the caller hands back. */
#ifndef TRIGON_TRACK_H
#define TRIGON_TRACK_H

#include "trigon/locate.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A position at a time. Times are in seconds. */
typedef struct trigon_fix {
    trigon_point at;
    double time;
} trigon_fix;

typedef struct trigon_track_options {
    double dwell;   /* a visit that lasts this long gives one dwell event */
    double margin;  /* a visit ends only further than this from its region */
    double max_gap; /* between fixes that are further apart in time, the track waits and then jumps */
    /* Coordinates are longitude and latitude, and the margin, or lengths, are metres on the WGS 84 ellipsoid.
     */
    bool margin_in_metres, lengths_in_metres;
    bool wraps; /* x is a longitude from -180 to 180, and the track goes the short way round */
    size_t event_limit;
} trigon_track_options;

/* No dwell events, no margin, and no limit on gaps or events. */
trigon_track_options trigon_track_defaults(void);

/* A stay in a region that has not ended. */
typedef struct trigon_visit {
    uint32_t region;
    bool has_dwelt;
    double entered;
} trigon_visit;

/* Zeros are a track that has not begun. */
typedef struct trigon_track_state {
    bool has_fix;
    trigon_fix fix;       /* the last */
    trigon_visit *visits; /* ascending by region */
    size_t visit_count;
} trigon_track_state;

typedef enum trigon_event_type {
    TRIGON_EVENT_ENTER,
    TRIGON_EVENT_DWELL,
    TRIGON_EVENT_EXIT
} trigon_event_type;

typedef struct trigon_event {
    trigon_event_type type;
    uint32_t region;
    trigon_fix fix;
} trigon_event;

/* The time and the way that one call adds to a region's visits. */
typedef struct trigon_track_total {
    uint32_t region;
    double seconds, length;
} trigon_track_total;

typedef struct trigon_track_result {
    trigon_event *events; /* in order of time */
    size_t event_count;
    trigon_track_total *totals; /* ascending by region */
    size_t total_count;
    size_t stale_fixes; /* skipped, for being no later than the fix before */
    trigon_track_state state;
} trigon_track_result;

/* Follows a track from `state`, which may be NULL, through the fixes in order of time. Motion between fixes
 * is straight and even. A region includes its boundary, so a track that only touches one enters and exits at
 * once. Whether it does is decided exactly, but an absence shorter than the rounding of a coordinate may be
 * missed.
 *
 * A ring of one point holds nothing.
 *
 * Enter and exit alternate for each region, and the events are the same however the fixes are split among
 * calls. If the state does not agree with the index, as after an edit, the first events settle that at the
 * state's fix.
 *
 * A fix with a NaN coordinate is passed over. Any other value past TRIGON_MAX_MAGNITUDE is
 * TRIGON_BAD_COORDINATE, with the fix's index as the error's vertex. Unsound options or state are
 * TRIGON_BAD_ARGUMENT, and too many events are TRIGON_TOO_LARGE.
 *
 * Runs on the calling thread, in the time of trigon_locate_edges plus a step for each open visit at each fix.
 * The caller frees *result, which is empty after a failure and must not be what `state` points into. */
trigon_status trigon_track(trigon_context *context, const trigon_index *index, trigon_track_options options,
                           const trigon_track_state *state, const trigon_fix *fixes, size_t count,
                           trigon_track_result *result);
void trigon_track_result_free(trigon_track_result *result);

#ifdef __cplusplus
}
#endif
#endif
