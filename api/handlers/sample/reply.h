/* The reply of every route that samples. */
#ifndef TRIGON_API_SAMPLE_REPLY_H
#define TRIGON_API_SAMPLE_REPLY_H

#include "api/handlers/request/call.h"
#include "trigon/sample.h"

/* Fails if a request has more than LIMIT_SAMPLES points. `at` is their place in the body, or NULL. */
trigon_status sample_check_count(trigon_context *context, size_t count, const char *at);

/* Answers with {"triangles","weights","z"}, and with "version" unless that is NULL. The version must need no
 * escapes. Large batches are written on the executor. */
trigon_status sample_send_reply(api_call *call, const trigon_sample *samples, size_t count,
                                const char *version);

#endif
