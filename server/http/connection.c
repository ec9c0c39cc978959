#include "server/http/connection.h"
#include "server/http/job.h"
#include "server/http/linger.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/socket.h>

/* In a drain: the time for a request that is already on the wire to arrive, and for a last reply to leave. */
#define DRAIN_GRACE_MS 500
/* A client that only shuts its sending side looks like one that has left. Waiting this long before looking
 * still serves it, unless its job is slow. */
#define DEPARTURE_GRACE_MS 250

http_connection *connection_of(struct MHD_Connection *handle) {
    return MHD_get_connection_info(handle, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

void connection_enter(http_connection *connection, connection_phase phase) {
    connection->phase = phase;
    connection->phase_start = uv_now(&connection->loop->events);
}

void connection_suspend(http_connection *connection, connection_phase phase) {
    connection_enter(connection, phase);
    MHD_suspend_connection(connection->handle);
}

void connection_resume(http_connection *connection, connection_phase phase) {
    connection_enter(connection, phase);
    MHD_resume_connection(connection->handle);
    loop_wake(connection->loop); /* resuming raises no event */
}

void connections_resume_held(http_loop *loop) {
    http_connection *connection = NULL;
    LIST_FOREACH(connection, &loop->connections, link) {
        if (connection->phase == PHASE_HELD)
            connection_resume(connection, PHASE_RECEIVING);
    }
}

static uint64_t milliseconds_earned(const http_connection *connection, size_t body_size) {
    size_t rate = connection->loop->server->settings->min_body_rate;
    return rate ? body_size * 1000 / rate : 0;
}

void connection_credit_bytes(http_connection *connection, size_t before, size_t after) {
    uint64_t earned = milliseconds_earned(connection, after) - milliseconds_earned(connection, before);
    connection->phase_start = MIN(connection->phase_start + earned, uv_now(&connection->loop->events));
}

static http_connection *open_connection(http_loop *loop, struct MHD_Connection *handle) {
    int socket = MHD_get_connection_info(handle, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    http_connection *connection = malloc(sizeof *connection);
    if (!connection) {
        shutdown(socket, SHUT_RDWR);
        return NULL;
    }
    *connection = (http_connection){.loop = loop, .handle = handle, .socket = socket};
    connection_enter(connection, PHASE_NEW);
    LIST_INSERT_HEAD(&loop->connections, connection, link);
    metrics_count_connection(loop->counts, true);
    return connection;
}

static void close_connection(http_connection *connection) {
    if (connection->refused_early)
        linger_start(connection->loop, connection->socket);
    /* A daemon that was at its connection limit listens again only at the start of its next run. */
    connection->loop->run_again = true;
    metrics_count_connection(connection->loop->counts, false);
    LIST_REMOVE(connection, link);
    free(connection);
}

void connection_notify(void *loop, struct MHD_Connection *handle, void **slot,
                       enum MHD_ConnectionNotificationCode event) {
    if (event == MHD_CONNECTION_NOTIFY_STARTED)
        *slot = open_connection(loop, handle);
    else if (*slot)
        close_connection(*slot);
}

void *connection_request_began(void *user, const char *target, struct MHD_Connection *handle) {
    (void)user;
    (void)target;
    http_connection *connection = connection_of(handle);
    if (connection)
        connection_enter(connection, PHASE_RECEIVING);
    return NULL;
}

static uint64_t deadline_of(const http_connection *connection) {
    const http_loop *loop = connection->loop;
    if (connection->phase == PHASE_HELD)
        return UINT64_MAX;
    uint64_t allowed =
        connection->phase == PHASE_IDLE ? CONNECTION_KEEP_ALIVE_MS : loop->server->settings->timeout_ms;
    if (connection->phase == PHASE_COMPUTING) {
        size_t inflated = atomic_load(&connection->request->inflated_size);
        allowed += milliseconds_earned(connection, MAX(connection->request->received, inflated));
    }
    uint64_t deadline = connection->phase_start + allowed;
    if (!loop->drain_start)
        return deadline;
    uint64_t drain_deadline = loop->drain_deadline;
    if (connection->phase == PHASE_NEW || connection->phase == PHASE_IDLE)
        drain_deadline = MIN(drain_deadline, loop->drain_start + DRAIN_GRACE_MS);
    if (connection->phase == PHASE_SENDING)
        drain_deadline = MAX(drain_deadline, connection->phase_start + DRAIN_GRACE_MS);
    return MIN(deadline, drain_deadline);
}

/* libmicrohttpd also misses a close that arrives together with the last bytes of an unfinished upload. */
static bool client_has_left(const http_connection *connection, uint64_t now) {
    connection_phase phase = connection->phase;
    if ((phase != PHASE_COMPUTING && phase != PHASE_RECEIVING && phase != PHASE_HELD) ||
        now < connection->phase_start + DEPARTURE_GRACE_MS)
        return false;
    char byte = 0;
    ssize_t size = recv(connection->socket, &byte, 1, MSG_PEEK | MSG_DONTWAIT);
    return size == 0 || (size < 0 && errno != EAGAIN && errno != EINTR);
}

void connections_sweep(http_loop *loop) {
    uint64_t now = uv_now(&loop->events);
    http_connection *connection = NULL;
    LIST_FOREACH(connection, &loop->connections, link) {
        bool left = client_has_left(connection, now);
        if (now < deadline_of(connection) && !left)
            continue;
        if (left && connection->request)
            connection->request->trace.abandoned = true;
        if (connection->phase == PHASE_HELD)
            connection_resume(connection, PHASE_RECEIVING);
        if (connection->phase == PHASE_COMPUTING)
            job_cancel(connection->request);
        else /* the daemon sees the hang-up and cleans up as usual */
            shutdown(connection->socket, SHUT_RDWR);
    }
}
