/* An event loop: one thread, on which libuv drives one libmicrohttpd daemon. A connection stays on the loop
 * that accepted it, so only the list of finished jobs needs a lock. */
#ifndef TRIGON_SERVER_HTTP_LOOP_H
#define TRIGON_SERVER_HTTP_LOOP_H

#include "server/state/metrics.h"

#include <microhttpd.h>

#define LOOP_MAX_LINGERING 16
/* The descriptors that a loop needs besides those of its connections. */
#define LOOP_OWN_FILES (8 + LOOP_MAX_LINGERING)

typedef struct {
    server_state *server;
    uv_thread_t thread;
    uv_loop_t events;
    struct MHD_Daemon *daemon;
    uv_poll_t readable;    /* the daemon's epoll descriptor */
    uv_idle_t pending;     /* active while the daemon has work that no event will announce */
    uv_idle_cb on_pending; /* runs the daemon */
    uv_timer_t tick;       /* active while there are connections */
    uv_async_t stage_changed, job_finished;
    pthread_mutex_t finished_lock;
    SLIST_HEAD(, http_request) finished;
    uv_async_t *on_end;
    LIST_HEAD(, http_connection) connections;
    metrics_counter *counts;
    uint64_t next_request_id[2]; /* random at first; the second half counts up */
    size_t lingering;
    bool run_again;
    uint64_t drain_start, drain_deadline; /* in uv_now's time; 0 while serving */
    atomic_bool ended;
} http_loop;

/* Has the daemon run again soon. For the loop's own thread. */
void loop_wake(http_loop *loop);

/* Closes a libuv loop that is not running, with all its handles, after any work queued on it. */
void loop_close_events(uv_loop_t *events);

#endif
