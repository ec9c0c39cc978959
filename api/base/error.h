/* The API's errors. One travels in the context, so TRY and context_parallel carry it as they carry the
 * core's. */
#ifndef TRIGON_API_BASE_ERROR_H
#define TRIGON_API_BASE_ERROR_H

#include "api/problem.h"
#include "core/base/context.h"

typedef struct api_error {
    trigon_error cause; /* the status, the message and the core's places */
    problem_code code;  /* what the client is told */
    const char *at;     /* the byte of the body that is at fault, or NULL */
} api_error;

/* Statuses from this one on stand for problem codes. */
#define REFUSAL_FIRST_STATUS 100
#define REFUSAL_STATUS(code) ((trigon_status)(REFUSAL_FIRST_STATUS + (code)))

/* Records a problem and evaluates to its status. `at` is the byte of the body that is at fault, or NULL;
 * the line and the JSON Pointer are worked out from it later, so readers keep no path. */
#define REFUSE(context, code, at, ...)                                                                       \
    (context_record(context, REFUSAL_STATUS(code), __VA_ARGS__), (context)->error_place = (at),              \
     REFUSAL_STATUS(code))

/* The context's last failure, whether the API or the core recorded it. */
api_error api_error_get(const trigon_context *context);
/* Makes an earlier error the context's last again, and returns its status. */
trigon_status api_error_set(trigon_context *context, const api_error *error);
/* Points an error of the core at a byte of the body, if the input is to blame. Returns the error's status. */
trigon_status api_error_blame(trigon_context *context, const char *at);

#endif
