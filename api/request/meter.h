/* Where a request's time goes. A meter runs on the thread that answers, so code at any depth can say what it
 * is starting to do. With no meter running, that does nothing. */
#ifndef TRIGON_API_METER_H
#define TRIGON_API_METER_H

#include "api/api.h"
#include "core/base/context.h"

typedef struct usage_meter {
    struct usage_meter *outer;
    api_usage *usage;
    api_stage stage;
    uint64_t stage_start;
} usage_meter;

/* Nanoseconds on a clock that never goes back. */
uint64_t meter_now(void);

/* Between the two, on one thread, time and points are added to `usage`. */
void meter_start(usage_meter *meter, api_usage *usage, api_stage stage);
void meter_stop(usage_meter *meter);

/* The time from now on belongs to this stage. Costs one reading of the clock. */
void meter_enter(api_stage stage);
/* Time just past that belongs to no stage. */
void meter_leave_out(uint64_t nanoseconds);
void meter_count_points(size_t count);

/* context_parallel for tasks that pass through several stages. The time that the whole takes is shared among
 * the stages as the tasks' own times were, so the stages never add up to more than the request took. */
trigon_status meter_parallel(trigon_context *context, size_t count, context_task task, void *data);

#endif
