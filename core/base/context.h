/* The inside of a context: failing, counting work and splitting a job. */
#ifndef TRIGON_BASE_CONTEXT_H
#define TRIGON_BASE_CONTEXT_H

#include "trigon/context.h"

#include <stdatomic.h>

struct trigon_context {
    trigon_context_options options;
    trigon_context *root;     /* holds `work` and `cancelled` for all the tasks of one job */
    uint64_t unreported_work; /* steps not yet added to root->work */
    uint64_t own_limit;       /* in context_attempt, the most steps that this context may report; else 0 */
    uint64_t own_work;
    _Atomic uint64_t work;
    atomic_bool cancelled;
    /* Of the root; may be NULL. Told of the steps at each check, on the thread that took them. It may pause
     * that thread, and may cancel the job. */
    void (*on_work)(trigon_context *context, uint64_t steps);
    trigon_error error;
    const char *error_place; /* for a caller that reads text: the byte at fault. The core leaves it NULL. */
};

/* Returns from the calling function if `call` fails. */
#define TRY(call)                                                                                            \
    do {                                                                                                     \
        trigon_status tried_ = (call);                                                                       \
        if (tried_ != TRIGON_OK)                                                                             \
            return tried_;                                                                                   \
    } while (0)

/* Records an error with no region, ring or vertex. Callers that know them fill them in as they return. */
void context_record(trigon_context *context, trigon_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4), cold));

/* Records an error and evaluates to its status. */
#define CONTEXT_FAIL(context, status, ...) (context_record(context, status, __VA_ARGS__), status)

/* Checks the work limit and the cancel flag now. */
trigon_status context_check(trigon_context *context);

/* Counts work, and checks the limits once in a few thousand steps. */
static inline trigon_status context_spend(trigon_context *context, size_t steps) {
    context->unreported_work += steps;
    return context->unreported_work < 8192 ? TRIGON_OK : context_check(context);
}

typedef trigon_status (*context_task)(trigon_context *context, void *data, size_t index);

/* Runs task(…, i) for each i below count on the executor. Each task has a context of its own, with the same
 * limits and no executor. The error kept is that of the lowest failing index, as in a plain loop. */
trigon_status context_parallel(trigon_context *context, size_t count, context_task task, void *data);

/* Runs task(…, 0) under a further limit of `steps`. If the task exceeds that or any limit of size, *finished
 * is false and the call still succeeds. Where it stops depends only on the task. */
trigon_status context_attempt(trigon_context *context, uint64_t steps, context_task task, void *data,
                              bool *finished);

#endif
