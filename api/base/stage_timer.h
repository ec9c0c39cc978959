/* Where a request's time goes. A timer runs on the thread that answers, so code at any depth can say what it
 * is starting to do. With no timer running, that does nothing. */
#ifndef TRIGON_API_BASE_STAGE_TIMER_H
#define TRIGON_API_BASE_STAGE_TIMER_H

#include "api/api.h"
#include "core/base/context.h"

typedef struct stage_timer {
    struct stage_timer *outer;
    api_usage *usage;
    api_stage stage;
    uint64_t stage_start;
} stage_timer;

/* Nanoseconds on a clock that never goes back. */
uint64_t clock_now(void);

/* Between the two, on one thread, time and points are added to `usage`. */
void stage_timer_start(stage_timer *timer, api_usage *usage, api_stage stage);
void stage_timer_stop(stage_timer *timer);

/* The time from now on belongs to this stage. Costs one reading of the clock. */
void stage_timer_enter(api_stage stage);
/* Time just past that belongs to no stage. */
void stage_timer_leave_out(uint64_t nanoseconds);
void stage_timer_count_points(size_t count);

/* context_parallel for tasks that pass through several stages. The time that the whole takes is shared among
 * the stages as the tasks' own times were, so the stages never add up to more than the request took. */
trigon_status stage_timer_parallel(trigon_context *context, size_t count, context_task task, void *data);

#endif
