#include "server/http/job.h"
#include "core/base/context.h"
#include "server/http/encoding.h"

/* The work that a request may take on a loop: a millisecond or so. */
#define BRIEF_STEPS 30000
#define BRIEF_DEFLATE_BYTES ((size_t)16 << 10)

static void run(uv_work_t *job) {
    http_request *request = job->data;
    request->trace.waited = uv_hrtime() - request->trace.queued;
    if (!request->response.status && (request->call.body || request_seal_body(request)) &&
        encoding_inflate_body(request))
        api_handle(request->server->service, request->context, &request->call, &request->response);
    spool_free(&request->body);
    encoding_deflate_reply(request, request->context);
    pool_release_job(&request->server->pool);
}

static void resume(uv_work_t *job, int status) {
    http_request *request = job->data;
    if (status == UV_ECANCELED) {
        request->trace.waited = uv_hrtime() - request->trace.queued;
        pool_release_job(&request->server->pool);
        if (!request->response.status)
            api_response_problem(&request->response, PROBLEM_TIMED_OUT,
                                 "time ran out while the request waited for a compute thread");
    }
    connection_enter(request->connection, PHASE_SENDING);
    MHD_resume_connection(request->connection->handle);
    loop_wake(request->connection->loop); /* resuming raises no event */
}

static bool is_saturated(worker_pool *pool) {
    return atomic_load(&pool->jobs) >= pool->threads;
}

static bool is_worth_trying(const http_request *request) {
    server_state *server = request->server;
    return api_request_is_light(server->service, &request->call) ||
           (is_saturated(&server->pool) && api_request_may_be_brief(server->service, &request->call));
}

bool job_try_on_loop(http_request *request) {
    server_state *server = request->server;
    if (request->body_is_gzip || !is_worth_trying(request))
        return false;
    trigon_context brief = {.options = {.budget = server->budget, .work_limit = BRIEF_STEPS}, .root = &brief};
    api_handle(server->service, &brief, &request->call, &request->response);
    if (context_check(&brief) == TRIGON_OK)
        return true;
    api_response_free(&request->response);
    request->response.usage.points = 0;
    return false;
}

static void enqueue(http_request *request) {
    http_connection *connection = request->connection;
    connection_enter(connection, PHASE_COMPUTING);
    MHD_suspend_connection(connection->handle);
    request->job.data = request;
    request->trace.queued = uv_hrtime();
    uv_queue_work(&connection->loop->events, &request->job, run, resume);
}

bool job_submit(http_request *request) {
    if (!pool_admit_job(&request->server->pool)) {
        api_response_problem(&request->response, PROBLEM_BUSY,
                             "every compute thread is busy and the queue of %zu jobs (--max-queue) is full",
                             request->server->settings->max_queue);
        return false;
    }
    enqueue(request);
    return true;
}

bool job_compress_reply(http_request *request) {
    server_state *server = request->server;
    size_t size = encoding_bytes_to_deflate(request);
    if (size > BRIEF_DEFLATE_BYTES && !is_saturated(&server->pool) && pool_admit_job(&server->pool)) {
        enqueue(request);
        return true;
    }
    if (size && size <= BRIEF_DEFLATE_BYTES) {
        trigon_context alone = {.options = {.budget = server->budget}, .root = &alone};
        encoding_deflate_reply(request, &alone);
    }
    return false;
}

void job_cancel(http_request *request) {
    if (request->cancelled)
        return;
    request->cancelled = true;
    trigon_context_cancel(request->context);
    uv_cancel((uv_req_t *)&request->job);
}
