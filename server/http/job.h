/* A request's way to its answer: a try on the loop, or a job while its connection is suspended. For the
 * loop's own thread. */
#ifndef TRIGON_SERVER_HTTP_JOB_H
#define TRIGON_SERVER_HTTP_JOB_H

#include "server/http/request.h"

/* Answers a whole request for the API. Returns true if it has become a job; its connection then resumes with
 * the response set. Otherwise the response is set already. */
bool job_answer(http_request *request);
/* Compresses a response that was made on the loop, if it is to be: there if it is small, else in a job if a
 * compute thread is free, else not at all. Returns true if it has become a job. */
bool job_compress_reply(http_request *request);
/* Drops a job that is waiting, or asks one that is running to stop. May be repeated. */
void job_cancel(http_request *request);
/* The callback of a loop's `job_finished` handle. */
void job_resume_finished(uv_async_t *handle);

#endif
