#include "api/request/meter.h"

#include <time.h>

static _Thread_local usage_meter *running;

const char *api_stage_name(api_stage stage) {
    static const char *const names[] = {
        [API_PARSE] = "parse", [API_COMPUTE] = "compute", [API_WRITE] = "write"};
    return names[stage];
}

uint64_t meter_now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

/* Returns the time since the last lap. */
static uint64_t lap(usage_meter *meter) {
    uint64_t start = meter->stage_start;
    meter->stage_start = meter_now();
    return meter->stage_start - start;
}

static void settle(usage_meter *meter) {
    meter->usage->nanoseconds[meter->stage] += lap(meter);
}

void meter_start(usage_meter *meter, api_usage *usage, api_stage stage) {
    *meter = (usage_meter){running, usage, stage, meter_now()};
    running = meter;
}

void meter_stop(usage_meter *meter) {
    settle(meter);
    running = meter->outer;
}

void meter_enter(api_stage stage) {
    if (!running || running->stage == stage)
        return;
    settle(running);
    running->stage = stage;
}

void meter_leave_out(uint64_t nanoseconds) {
    for (usage_meter *meter = running; meter; meter = meter->outer)
        meter->stage_start += nanoseconds;
}

void meter_count_points(size_t count) {
    if (running)
        running->usage->points += count;
}

typedef struct {
    context_task task;
    void *data;
    api_stage first_stage;
    _Atomic uint64_t nanoseconds[API_STAGE_COUNT], points;
} metered_tasks;

static trigon_status run_task(trigon_context *context, void *data, size_t index) {
    metered_tasks *tasks = data;
    api_usage usage = {0};
    usage_meter meter;
    meter_start(&meter, &usage, tasks->first_stage);
    trigon_status status = tasks->task(context, tasks->data, index);
    meter_stop(&meter);
    for (size_t stage = 0; stage < API_STAGE_COUNT; stage++)
        atomic_fetch_add(&tasks->nanoseconds[stage], usage.nanoseconds[stage]);
    atomic_fetch_add(&tasks->points, usage.points);
    return status;
}

trigon_status meter_parallel(trigon_context *context, size_t count, context_task task, void *data) {
    usage_meter *meter = running;
    if (!meter || count < 2)
        return context_parallel(context, count, task, data);
    settle(meter);
    metered_tasks tasks = {.task = task, .data = data, .first_stage = meter->stage};
    trigon_status status = context_parallel(context, count, run_task, &tasks);
    double elapsed = (double)lap(meter), total = 0;
    for (size_t stage = 0; stage < API_STAGE_COUNT; stage++)
        total += (double)tasks.nanoseconds[stage];
    for (size_t stage = 0; total > 0 && stage < API_STAGE_COUNT; stage++)
        meter->usage->nanoseconds[stage] += (uint64_t)(elapsed * (double)tasks.nanoseconds[stage] / total);
    meter->usage->points += tasks.points;
    return status;
}
