#include "core/base/context.h"
#include "core/base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

trigon_context_options trigon_context_defaults(void) {
    return (trigon_context_options){.work_limit = UINT64_MAX};
}

trigon_context *trigon_context_create(const trigon_context_options *options) {
    trigon_context *context = malloc(sizeof *context);
    if (context)
        *context =
            (trigon_context){.options = options ? *options : trigon_context_defaults(), .root = context};
    return context;
}

void trigon_context_destroy(trigon_context *context) {
    free(context);
}

void trigon_context_cancel(trigon_context *context) {
    atomic_store(&context->root->cancelled, true);
}

const trigon_error *trigon_context_error(const trigon_context *context) {
    return &context->error;
}

void context_record(trigon_context *context, trigon_status status, const char *format, ...) {
    context->error = (trigon_error){status, TRIGON_NONE, TRIGON_NONE, TRIGON_NONE, ""};
    context->error_place = NULL;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(context->error.detail, sizeof context->error.detail, format, arguments);
    va_end(arguments);
}

trigon_status context_check(trigon_context *context) {
    uint64_t steps = context->unreported_work;
    context->unreported_work = 0;
    uint64_t work = atomic_fetch_add(&context->root->work, steps) + steps;
    if (context->options.work_limit && work > context->options.work_limit)
        return CONTEXT_FAIL(context, TRIGON_WORK_LIMIT,
                            "the job needs more than the limit of %llu steps of work",
                            (unsigned long long)context->options.work_limit);
    if (context->root->on_work)
        context->root->on_work(context, steps);
    if (atomic_load(&context->root->cancelled))
        return CONTEXT_FAIL(context, TRIGON_CANCELLED, "the job was cancelled");
    context->own_work += steps;
    if (context->own_limit && context->own_work > context->own_limit)
        return CONTEXT_FAIL(context, TRIGON_TOO_LARGE, "the attempt ran out of steps");
    return TRIGON_OK;
}

trigon_status context_attempt(trigon_context *context, uint64_t steps, context_task task, void *data,
                              bool *finished) {
    trigon_context child = {.options = context->options, .root = context->root, .own_limit = steps};
    child.options.executor = (trigon_executor){0};
    trigon_status status = task(&child, data, 0);
    *finished = status == TRIGON_OK;
    if (status == TRIGON_OK || status == TRIGON_TOO_LARGE)
        return context_spend(context, child.unreported_work);
    context->error = child.error;
    context->error_place = child.error_place;
    return status;
}

typedef struct {
    trigon_error error;
    const char *place;
} task_failure;

typedef struct {
    trigon_context *parent;
    context_task task;
    void *data;
    task_failure *failures;
    _Atomic size_t lowest_failure;
} task_group;

static void run_task(void *data, size_t index) {
    task_group *group = data;
    size_t lowest = atomic_load(&group->lowest_failure);
    if (index > lowest)
        return;
    trigon_context child = {.options = group->parent->options, .root = group->parent->root};
    child.options.executor = (trigon_executor){0};
    if (group->task(&child, group->data, index) == TRIGON_OK && context_check(&child) == TRIGON_OK)
        return;
    group->failures[index] = (task_failure){child.error, child.error_place};
    while (index < lowest && !atomic_compare_exchange_weak(&group->lowest_failure, &lowest, index)) {
    }
}

trigon_status context_parallel(trigon_context *context, size_t count, context_task task, void *data) {
    const trigon_executor *executor = &context->options.executor;
    if (!executor->run || executor->threads < 2 || count < 2) {
        for (size_t index = 0; index < count; index++)
            TRY(task(context, data, index));
        return TRIGON_OK;
    }
    SCOPED task_failure *failures = NULL;
    TRY(ALLOCATE(context, &failures, count));
    task_group group = {context, task, data, failures, SIZE_MAX};
    executor->run(executor->user, count, run_task, &group);
    size_t failed = atomic_load(&group.lowest_failure);
    if (failed == SIZE_MAX)
        return TRIGON_OK;
    context->error = failures[failed].error;
    context->error_place = failures[failed].place;
    return context->error.status;
}
