#include "server/http/connection.h"
#include "server/http/linger.h"

#include <stdlib.h>
#include <sys/param.h>
#include <sys/socket.h>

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

uint64_t connection_milliseconds_earned(const http_connection *connection, size_t body_size) {
    size_t rate = connection->loop->server->settings->min_body_rate;
    return rate ? body_size * 1000 / rate : 0;
}

void connection_credit_bytes(http_connection *connection, size_t before, size_t after) {
    uint64_t earned = connection_milliseconds_earned(connection, after) -
                      connection_milliseconds_earned(connection, before);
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
