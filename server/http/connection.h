/* A client's connection, and the phase that it is in. */
#ifndef TRIGON_SERVER_HTTP_CONNECTION_H
#define TRIGON_SERVER_HTTP_CONNECTION_H

#include "server/http/loop.h"

/* Longer than the 60 s for which load balancers commonly keep an idle connection, so that they
 * close first. */
#define CONNECTION_KEEP_ALIVE_MS 75000

typedef enum {
    PHASE_NEW,       /* no request yet */
    PHASE_RECEIVING, /* from the request line to the end of the body */
    PHASE_HELD,      /* suspended after the headers, until the layers are loaded */
    PHASE_COMPUTING, /* suspended, with a job waiting or running */
    PHASE_SENDING,
    PHASE_IDLE, /* kept alive between requests */
} connection_phase;

typedef struct http_connection {
    LIST_ENTRY(http_connection) link;
    http_loop *loop;
    struct MHD_Connection *handle;
    int socket;
    connection_phase phase;
    uint64_t phase_start;
    struct http_request *request; /* from the end of the headers to the end of the reply */
    bool refused_early;           /* the client may still be sending a body that will not be read */
} http_connection;

/* NULL if there was no memory for it. */
http_connection *connection_of(struct MHD_Connection *handle);
/* Starts the phase's clock. */
void connection_enter(http_connection *connection, connection_phase phase);
/* The same, as libmicrohttpd sets the connection aside, and takes it up again. */
void connection_suspend(http_connection *connection, connection_phase phase);
void connection_resume(http_connection *connection, connection_phase phase);
/* Resumes those that wait for the layers. */
void connections_resume_held(http_loop *loop);
/* The time that --min-body-rate allows for a body. */
uint64_t connection_milliseconds_earned(const http_connection *connection, size_t body_size);
/* Winds the clock back, but not past its start, as the bytes received or sent go from `before` to `after`. So
 * a transfer that keeps up --min-body-rate never runs out of time, and one that slows to a trickle soon does.
 */
void connection_credit_bytes(http_connection *connection, size_t before, size_t after);

/* libmicrohttpd's callbacks for a connection opening or closing, and for a request line. */
void connection_notify(void *loop, struct MHD_Connection *handle, void **slot,
                       enum MHD_ConnectionNotificationCode event);
void *connection_request_began(void *user, const char *target, struct MHD_Connection *handle);

#endif
