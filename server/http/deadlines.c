#include "server/http/deadlines.h"
#include "server/http/job.h"

#include <errno.h>
#include <sys/param.h>
#include <sys/socket.h>

/* In a drain: the time for a request that is already on the wire to arrive, and for a last reply to leave. */
#define DRAIN_GRACE_MS 500
/* A client that only shuts its sending side looks like one that has left. Waiting this long before looking
 * still serves it, unless its job is slow. */
#define DEPARTURE_GRACE_MS 250

static uint64_t deadline_of(const http_connection *connection) {
    const http_loop *loop = connection->loop;
    if (connection->phase == PHASE_HELD)
        return UINT64_MAX;
    uint64_t allowed =
        connection->phase == PHASE_IDLE ? CONNECTION_KEEP_ALIVE_MS : loop->server->settings->timeout_ms;
    if (connection->phase == PHASE_COMPUTING) {
        size_t inflated = atomic_load(&connection->request->inflated_size);
        allowed += connection_milliseconds_earned(connection, MAX(connection->request->received, inflated));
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
