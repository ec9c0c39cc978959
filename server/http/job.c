#include "server/http/job.h"
#include "server/http/encoding.h"

#define LOOP_DEFLATE_BYTES ((size_t)16 << 10)

/* Hands the whole body to `call` and notes its encoding, or sets the response and returns false. */
static bool seal_body(http_request *request) {
    if (!spool_seal(&request->body, &request->response))
        return false;
    request->call.body = request->body.data;
    request->call.body_size = request->body.size;
    request->call.body_file = spool_file(&request->body);
    return encoding_check_body(request);
}

static void run(pool_job *job) {
    http_request *request = job->data;
    request_lane lane = {.scheduler = &job->scheduler, .has_slot = job->has_slot};
    lane_start(&lane, request->context);
    if (!request->response.status && (request->call.body || seal_body(request)) &&
        encoding_inflate_body(request)) {
        lane_count_body(request->call.body_size);
        api_handle(request->server->service, request->context, &request->call, &request->response);
    }
    spool_free(&request->body);
    encoding_deflate_reply(request, request->context);
    lane_stop();
}

static void hand_back(pool_job *job) {
    http_request *request = job->data;
    http_loop *loop = request->connection->loop;
    pthread_mutex_lock(&loop->finished_lock);
    SLIST_INSERT_HEAD(&loop->finished, request, finished_link);
    uv_async_send(&loop->job_finished);
    pthread_mutex_unlock(&loop->finished_lock);
}

static void refuse_for_queue(http_request *request) {
    api_response_problem(&request->response, PROBLEM_BUSY,
                         "every compute thread is busy and the queue of %zu jobs (--max-queue) is full",
                         request->server->settings->max_queue);
}

/* A job that is refused a compute thread half way stops as if it were cancelled. */
static void resume(http_request *request) {
    unsigned status = request->response.status;
    request->trace.waited = request->job.waited;
    if (request->job.was_refused && (!status || status == MHD_HTTP_SERVICE_UNAVAILABLE))
        refuse_for_queue(request);
    else if (!status)
        api_response_problem(&request->response, PROBLEM_TIMED_OUT,
                             "time ran out while the request waited for a compute thread");
    connection_resume(request->connection, PHASE_SENDING);
}

void job_resume_finished(uv_async_t *handle) {
    http_loop *loop = handle->loop->data;
    pthread_mutex_lock(&loop->finished_lock);
    http_request *request = SLIST_FIRST(&loop->finished);
    SLIST_INIT(&loop->finished);
    pthread_mutex_unlock(&loop->finished_lock);
    for (; request; request = SLIST_NEXT(request, finished_link))
        resume(request);
}

static bool submit(http_request *request, bool is_long) {
    request->job = (pool_job){.run = run, .finish = hand_back, .data = request};
    if (!pool_submit(&request->server->pool, &request->job, is_long))
        return false;
    request->trace.is_job = true;
    connection_suspend(request->connection, PHASE_COMPUTING);
    return true;
}

/* Sealing a body on disk may wait for the disk, so that is left to its job, as inflating is. */
static api_verdict try_on_loop(http_request *request) {
    if (!request->body.has_file && !seal_body(request))
        return API_ANSWERED;
    if (api_request_is_write(&request->call))
        return API_WAITS;
    if (request->body.has_file)
        return API_IS_LONG;
    return request->body_is_gzip ? API_WAITS
                                 : api_try(request->server->service, &request->call, &request->response);
}

bool job_answer(http_request *request) {
    api_verdict verdict = try_on_loop(request);
    if (verdict == API_ANSWERED)
        return job_compress_reply(request);
    if (submit(request, verdict == API_IS_LONG))
        return true;
    if (verdict == API_IS_LONG)
        refuse_for_queue(request);
    else
        api_response_problem(&request->response, PROBLEM_BUSY,
                             "%d requests are waiting already, or no thread is left for another",
                             POOL_MOST_SLOTLESS);
    return false;
}

bool job_compress_reply(http_request *request) {
    server_state *server = request->server;
    size_t size = encoding_bytes_to_deflate(request);
    if (size > LOOP_DEFLATE_BYTES)
        return atomic_load(&server->pool.jobs) < server->pool.threads && submit(request, true);
    if (size) {
        trigon_context alone = {.options = {.budget = server->budget, .work_limit = UINT64_MAX},
                                .root = &alone};
        encoding_deflate_reply(request, &alone);
    }
    return false;
}

void job_cancel(http_request *request) {
    if (request->cancelled)
        return;
    request->cancelled = true;
    trigon_context_cancel(request->context);
    pool_cancel(&request->job);
}
