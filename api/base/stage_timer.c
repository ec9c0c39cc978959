#include "api/base/stage_timer.h"

#include <time.h>

static _Thread_local stage_timer *running;

const char *api_stage_name(api_stage stage) {
    static const char *const names[] = {
        [API_PARSE] = "parse", [API_COMPUTE] = "compute", [API_WRITE] = "write"};
    return names[stage];
}

uint64_t clock_now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

/* Returns the time since the last lap. */
static uint64_t lap(stage_timer *timer) {
    uint64_t start = timer->stage_start;
    timer->stage_start = clock_now();
    return timer->stage_start - start;
}

static void settle(stage_timer *timer) {
    timer->usage->nanoseconds[timer->stage] += lap(timer);
}

void stage_timer_start(stage_timer *timer, api_usage *usage, api_stage stage) {
    *timer = (stage_timer){running, usage, stage, clock_now()};
    running = timer;
}

void stage_timer_stop(stage_timer *timer) {
    settle(timer);
    running = timer->outer;
}

void stage_timer_enter(api_stage stage) {
    if (!running || running->stage == stage)
        return;
    settle(running);
    running->stage = stage;
}

void stage_timer_leave_out(uint64_t nanoseconds) {
    for (stage_timer *timer = running; timer; timer = timer->outer)
        timer->stage_start += nanoseconds;
}

void stage_timer_count_points(size_t count) {
    if (running)
        running->usage->points += count;
}

typedef struct {
    context_task task;
    void *data;
    api_stage first_stage;
    _Atomic uint64_t nanoseconds[API_STAGE_COUNT], points;
} timed_tasks;

static trigon_status run_task(trigon_context *context, void *data, size_t index) {
    timed_tasks *tasks = data;
    api_usage usage = {0};
    stage_timer timer;
    stage_timer_start(&timer, &usage, tasks->first_stage);
    trigon_status status = tasks->task(context, tasks->data, index);
    stage_timer_stop(&timer);
    for (size_t stage = 0; stage < API_STAGE_COUNT; stage++)
        atomic_fetch_add(&tasks->nanoseconds[stage], usage.nanoseconds[stage]);
    atomic_fetch_add(&tasks->points, usage.points);
    return status;
}

trigon_status stage_timer_parallel(trigon_context *context, size_t count, context_task task, void *data) {
    stage_timer *timer = running;
    if (!timer || count < 2)
        return context_parallel(context, count, task, data);
    settle(timer);
    timed_tasks tasks = {.task = task, .data = data, .first_stage = timer->stage};
    trigon_status status = context_parallel(context, count, run_task, &tasks);
    double elapsed = (double)lap(timer), total = 0;
    for (size_t stage = 0; stage < API_STAGE_COUNT; stage++)
        total += (double)tasks.nanoseconds[stage];
    for (size_t stage = 0; total > 0 && stage < API_STAGE_COUNT; stage++)
        timer->usage->nanoseconds[stage] += (uint64_t)(elapsed * (double)tasks.nanoseconds[stage] / total);
    timer->usage->points += tasks.points;
    return status;
}
