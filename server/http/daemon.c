#include "server/http/daemon.h"
#include "server/http/deadlines.h"
#include "server/http/dispatch.h"
#include "server/http/job.h"

#include <fcntl.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

/* How often deadlines and departed clients are looked for. */
#define TICK_MS 50
/* The daemon reads one buffer from each connection a run. Several runs in a row spare an upload libuv's own
 * system calls, and the bound keeps timers and finished jobs from waiting. */
#define RUNS_IN_A_ROW 32
/* Holds the headers and one piece of an upload. All of it is zeroed after each request. */
#define CONNECTION_BUFFER ((size_t)32 << 10)

static void run_daemon(http_loop *loop);

static void on_pending(uv_idle_t *handle) {
    run_daemon(handle->loop->data);
}

static void on_readable(uv_poll_t *handle, int status, int events) {
    (void)status;
    (void)events;
    run_daemon(handle->loop->data);
}

static void on_tick(uv_timer_t *handle) {
    connections_sweep(handle->loop->data);
    run_daemon(handle->loop->data);
}

static bool has_work(const http_loop *loop) {
    MHD_UNSIGNED_LONG_LONG wait_ms = 0;
    return loop->run_again || (MHD_get_timeout(loop->daemon, &wait_ms) == MHD_YES && wait_ms == 0);
}

static void run_daemon(http_loop *loop) {
    bool more = true;
    for (int runs = 0; more && runs < RUNS_IN_A_ROW; runs++) {
        loop->run_again = false;
        MHD_run(loop->daemon);
        more = has_work(loop);
    }
    if (more)
        loop_wake(loop);
    else
        uv_idle_stop(&loop->pending);

    if (LIST_EMPTY(&loop->connections)) {
        uv_timer_stop(&loop->tick);
        if (loop->drain_start) /* with no handle left active, uv_run returns */
            uv_poll_stop(&loop->readable);
    } else if (!uv_is_active((uv_handle_t *)&loop->tick)) {
        uv_timer_start(&loop->tick, on_tick, TICK_MS, TICK_MS);
    }
}

static void on_stage_changed(uv_async_t *handle) {
    http_loop *loop = handle->loop->data;
    uint64_t now = uv_now(&loop->events);
    if (!loop->drain_start && atomic_load(&loop->server->stage) != SERVER_SERVING) {
        run_daemon(loop); /* accepts those who have already connected */
        close(MHD_quiesce_daemon(loop->daemon));
        loop->drain_start = now;
        loop->drain_deadline = now + loop->server->settings->timeout_ms;
    }
    if (atomic_load(&loop->server->stage) == SERVER_ABORTING)
        loop->drain_deadline = now;
    connections_resume_held(loop);
    run_daemon(loop);
}

/* The API decodes paths and queries itself, after splitting them, so that %2F and %00 stay what they are. */
static size_t keep_escapes(void *user, struct MHD_Connection *connection, char *text) {
    (void)user;
    (void)connection;
    return strlen(text);
}

static struct MHD_Daemon *start_daemon(http_loop *loop, int listener, size_t connection_limit) {
    int copy = fcntl(listener, F_DUPFD_CLOEXEC, 0);
    if (copy < 0)
        return NULL;
    /* Only a backstop: those in deadlines.c come first. */
    uint64_t idle_seconds = MAX(loop->server->settings->timeout_ms, CONNECTION_KEEP_ALIVE_MS) / 1000 + 5;
    // clang-format off
    return MHD_start_daemon(MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, request_advance, NULL,
                            MHD_OPTION_LISTEN_SOCKET, copy,
                            MHD_OPTION_CONNECTION_LIMIT, (unsigned)connection_limit,
                            MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_BUFFER,
                            MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)idle_seconds,
                            MHD_OPTION_SIGPIPE_HANDLED_BY_APP, 1,
                            MHD_OPTION_UNESCAPE_CALLBACK, keep_escapes, NULL,
                            MHD_OPTION_NOTIFY_CONNECTION, connection_notify, loop,
                            MHD_OPTION_URI_LOG_CALLBACK, connection_request_began, NULL,
                            MHD_OPTION_NOTIFY_COMPLETED, request_finish, NULL,
                            MHD_OPTION_END);
    // clang-format on
}

static void run_thread(void *data) {
    http_loop *loop = data;
    run_daemon(loop);
    uv_run(&loop->events, UV_RUN_DEFAULT);
    atomic_store(&loop->ended, true);
    uv_async_send(loop->on_end);
}

static bool watch_daemon(http_loop *loop) {
    int descriptor = MHD_get_daemon_info(loop->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
    return uv_poll_init(&loop->events, &loop->readable, descriptor) == 0 &&
           uv_poll_start(&loop->readable, UV_READABLE, on_readable) == 0;
}

static void release(http_loop *loop) {
    loop_close_events(&loop->events);
    if (loop->daemon)
        MHD_stop_daemon(loop->daemon);
}

bool loop_start(http_loop *loop, server_state *server, size_t index, int listener, size_t connection_limit,
                uv_async_t *on_end) {
    *loop = (http_loop){.server = server,
                        .on_pending = on_pending,
                        .on_end = on_end,
                        .counts = metrics_shard_at(server->metrics, index)};
    if (uv_random(NULL, NULL, loop->next_request_id, sizeof loop->next_request_id, 0, NULL) != 0 ||
        uv_loop_init(&loop->events) != 0)
        return false;
    loop->events.data = loop;
    uv_idle_init(&loop->events, &loop->pending);
    uv_timer_init(&loop->events, &loop->tick);
    /* It stays open until the thread is joined, so loop_notify is safe even after the loop has ended. */
    uv_async_init(&loop->events, &loop->stage_changed, on_stage_changed);
    uv_unref((uv_handle_t *)&loop->stage_changed);
    /* While a job runs, its connection's tick keeps the loop alive. */
    uv_async_init(&loop->events, &loop->job_finished, job_resume_finished);
    uv_unref((uv_handle_t *)&loop->job_finished);
    pthread_mutex_init(&loop->finished_lock, NULL);
    loop->daemon = start_daemon(loop, listener, connection_limit);
    if (loop->daemon && watch_daemon(loop) && uv_thread_create(&loop->thread, run_thread, loop) == 0)
        return true;
    release(loop);
    return false;
}

void loop_notify(http_loop *loop) {
    uv_async_send(&loop->stage_changed);
}

void loop_join(http_loop *loop) {
    uv_thread_join(&loop->thread);
    release(loop);
}
