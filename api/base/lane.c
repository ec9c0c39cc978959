#include "api/base/lane.h"
#include "api/base/stage_timer.h"

static _Thread_local request_lane *running;

bool lane_may_queue(void) {
    return running && running->scheduler && !running->has_slot && running->holds == 0;
}

/* Helpers come here too, but their threads have no lane. */
static void count_work(trigon_context *context, uint64_t steps) {
    request_lane *lane = running;
    if (!lane)
        return;
    lane->work += steps;
    lane->is_long |= lane->work > LANE_JOB_STEPS;
    if (!lane->is_long || !lane_may_queue())
        return;
    uint64_t start = clock_now();
    lane->has_slot = lane->scheduler->acquire(lane->scheduler);
    stage_timer_leave_out(clock_now() - start);
    if (!lane->has_slot)
        trigon_context_cancel(context);
}

void lane_start(request_lane *lane, trigon_context *context) {
    lane->is_long = lane->has_slot;
    context->on_work = count_work;
    running = lane;
}

void lane_stop(void) {
    running = NULL;
}

void lane_count_body(size_t size) {
    if (running)
        running->work += size / LANE_BODY_BYTES_PER_STEP;
}

trigon_status lane_allow_wait(trigon_context *context) {
    if (!running || running->scheduler)
        return TRIGON_OK;
    running->would_wait = true;
    return CONTEXT_FAIL(context, TRIGON_WORK_LIMIT, "the request would have to wait");
}

void lane_yield(void) {
    if (!running || !running->has_slot)
        return;
    running->has_slot = false;
    running->scheduler->release(running->scheduler);
}

void lane_hold(void) {
    if (running)
        running->holds++;
}

void lane_unhold(void) {
    if (running)
        running->holds--;
}
