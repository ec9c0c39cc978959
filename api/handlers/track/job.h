/* One request's tracks, and following them on several threads, whatever format they came in. */
#ifndef TRIGON_API_TRACK_JOB_H
#define TRIGON_API_TRACK_JOB_H

#include "api/handlers/points/driver.h"
#include "api/handlers/track/state.h"
#include "core/track/tracker.h"

/* Track's options come after those that it shares with locate. */
enum {
    SLOT_TRACKS = SLOT_COUNT,
    SLOT_DWELL,
    SLOT_MARGIN,
    SLOT_MARGIN_M,
    SLOT_MAX_GAP,
    SLOT_UNITS,
    SLOT_REPORT,
    SLOT_ID_COLUMN,
    SLOT_TIME_COLUMN,
    TRACK_SLOT_COUNT
};

enum {
    UNITS_LAYER,
    UNITS_METRES
};
enum {
    REPORT_EVENTS,
    REPORT_TOTALS
};

typedef struct track_input {
    text_span id, state; /* JSON, or absent; a file's id is plain text */
    text_span filter;    /* in the format's own form, or absent */
    const char *at;      /* its place in the body, or NULL */
    size_t first, count; /* among the job's fixes */
    bool has_timestamps;
} track_input;

typedef struct track_worker track_worker;

/* What differs between formats. Threads call both at once. */
typedef struct track_format {
    /* Narrows a view by a track's filter. */
    trigon_status (*apply_filter)(const track_worker *worker, text_span filter, layer_list *view);
    /* Follows a track with track_worker_follow, and writes what it did. */
    trigon_status (*answer)(track_worker *worker, const track_input *track);
} track_format;

/* Starts as zeros but for the first group. While tracks are followed, threads change only what is atomic, and
 * their own tracks' fixes. */
typedef struct track_job {
    api_call *call;
    const option_value *options; /* by slot */

    answer_form form; /* of the one layer */
    trigon_track_options rules;
    VECTOR(track_input) tracks;
    VECTOR(trigon_fix) fixes;
    const track_format *format;
    void *format_state;
    point_transform *transform;
    VECTOR(size_t) chunk_starts;
    _Atomic size_t reply_bytes;
    atomic_bool lacks_zones, has_stale_fixes, has_long_legs, has_huge_times;
} track_job;

void track_job_free(track_job *job);

/* Sends the reply so far, unless the job is small, and then each track's answer in order. Gives the warnings
 * about tracks. */
trigon_status track_job_run(track_job *job, text_buffer *reply);

/* One thread's work on some tracks. */
struct track_worker {
    track_job *job;
    text_buffer *out;
    tracker follower;
    state_codec states;
    crs_converter *to_layer, *to_request, *to_degrees; /* each may be NULL */
    ground_map ground;
    fence_set fences;
    VECTOR(fence_source) sources;
    layer_list view; /* empty unless `filter` is present */
    text_span filter;
    text_buffer scratch;
    size_t counted_bytes; /* of `out`, in the job's */
};

/* The track's fixes are in the layer's system. */
trigon_status track_worker_follow(track_worker *worker, const track_input *track,
                                  const trigon_track_state *state, trigon_track_result *result);
/* A place in the request's system. */
trigon_point track_worker_place(const track_worker *worker, trigon_point at);
/* Comes after each event or total is written. */
trigon_status track_worker_count_bytes(track_worker *worker);

/* Makes a point that cannot be longitude and latitude, where it should be, a missing one. */
static inline trigon_point track_point_or_none(const point_transform *transform, trigon_point point) {
    return transform->expects_degrees && !transform->to && !point_fits_degrees(point)
               ? (trigon_point){NAN, NAN}
               : point;
}

static inline const char *event_type_name(trigon_event_type type) {
    return type == TRIGON_EVENT_ENTER ? "enter" : type == TRIGON_EVENT_DWELL ? "dwell" : "exit";
}

#endif
