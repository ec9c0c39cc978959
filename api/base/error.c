#include "api/base/error.h"

static problem_code problem_of(const trigon_error *error) {
    static const problem_code of_core[] = {
        [TRIGON_NO_MEMORY] = PROBLEM_OUT_OF_MEMORY, [TRIGON_WORK_LIMIT] = PROBLEM_OVER_LIMIT,
        [TRIGON_CANCELLED] = PROBLEM_TIMED_OUT,     [TRIGON_BAD_COORDINATE] = PROBLEM_BAD_COORDINATE,
        [TRIGON_BAD_ARGUMENT] = PROBLEM_BAD_OPTION, [TRIGON_TOO_LARGE] = PROBLEM_OVER_LIMIT,
        [TRIGON_UNSUPPORTED] = PROBLEM_UNUSABLE,    [TRIGON_CONFLICT] = PROBLEM_CONFLICT,
    };
    if (error->status >= REFUSAL_FIRST_STATUS)
        return (problem_code)(error->status - REFUSAL_FIRST_STATUS);
    return of_core[error->status];
}

api_error api_error_get(const trigon_context *context) {
    return (api_error){context->error, problem_of(&context->error), context->error_place};
}

trigon_status api_error_set(trigon_context *context, const api_error *error) {
    context->error = error->cause;
    context->error_place = error->at;
    return error->cause.status;
}

trigon_status api_error_blame(trigon_context *context, const char *at) {
    trigon_status status = context->error.status;
    if (status == TRIGON_NO_MEMORY || status == TRIGON_WORK_LIMIT || status == TRIGON_CANCELLED)
        return status;
    context->error.status = REFUSAL_STATUS(problem_of(&context->error));
    context->error_place = at;
    return context->error.status;
}
