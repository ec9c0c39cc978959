/* The one rule that keeps a small request from waiting for a large one: a request needs a compute thread only
 * once it has done much work, and has none while it waits for the store or for a name.
 *
 * A lane belongs to the thread that answers, as a timer does, so code at any depth can say that it is about
 * to wait. With no lane running, these functions do nothing. */
#ifndef TRIGON_API_BASE_LANE_H
#define TRIGON_API_BASE_LANE_H

#include "core/base/context.h"

/* The work that a request may do without a compute thread. A try on an event loop gets about a millisecond's
 * worth. A job on a thread of its own delays no other connection, and so gets more. */
#define LANE_TRY_STEPS 30000
#define LANE_JOB_STEPS 300000
/* A body is counted as work before it is read, so a large one is never tried in vain. */
#define LANE_BODY_BYTES_PER_STEP 2

/* The server's compute threads, as one job sees them. */
typedef struct lane_scheduler {
    bool (*acquire)(struct lane_scheduler *self); /* waits for one; false if the job is to stop instead */
    void (*release)(struct lane_scheduler *self);
} lane_scheduler;

/* Starts as zeros, apart from the first two. */
typedef struct request_lane {
    lane_scheduler *scheduler; /* NULL for a try, which may not wait at all */
    bool has_slot;             /* it has a compute thread */
    bool is_long;              /* it needs one to compute */
    bool would_wait;           /* the try ended at a wait */
    uint64_t work;
    unsigned holds;
} request_lane;

/* Between the two, on one thread, the context's work counts in the lane. A job that passes LANE_JOB_STEPS
 * waits for a compute thread in context_check, and is cancelled if it gets none. */
void lane_start(request_lane *lane, trigon_context *context);
void lane_stop(void);

void lane_count_body(size_t size);

/* Comes before anything that may wait, be it only for the disk. In a try it fails. */
trigon_status lane_allow_wait(trigon_context *context);
/* Gives up the compute thread, before a wait for the store or for a name. */
void lane_yield(void);

/* Between the two the job never queues for a compute thread, since it has, or waits for, something that small
 * requests need. They nest. */
void lane_hold(void);
void lane_unhold(void);
/* Whether the job could come to queue for a compute thread in the middle of what it does next. */
bool lane_may_queue(void);

#endif
