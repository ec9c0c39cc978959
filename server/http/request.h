/* One request, from its headers to the end of its reply. */
#ifndef TRIGON_SERVER_HTTP_REQUEST_H
#define TRIGON_SERVER_HTTP_REQUEST_H

#include "server/bodies/reply_spool.h"
#include "server/http/connection.h"

#define TRACE_ID_DIGITS 32

typedef struct {
    const char *id; /* the client's, or `made_id` */
    char made_id[TRACE_ID_DIGITS + 1];
    size_t route;
    uint64_t start, waited; /* a reading of uv_hrtime, and the wait for a compute thread */
    bool is_job;
    bool abandoned; /* the client left before its reply */
} request_trace;

typedef struct http_request {
    http_connection *connection;
    server_state *server;
    trigon_context *context;
    trigon_budget *account; /* the context's, or NULL */
    api_request call;       /* its strings are libmicrohttpd's; the body is set once it is whole */
    body_spool body;
    size_t body_limit;              /* as sent, and once inflated */
    _Atomic size_t inflated_size;   /* set by the job, for the loop to extend its deadline by */
    size_t received;                /* body bytes, those thrown away included */
    api_response response;          /* a status means that the answer is settled */
    reply_spool spool;              /* the response's */
    reply_cursor sent;              /* of a reply that is copied to the socket, */
    size_t reply_size;              /* and its whole size */
    api_chunk page;                 /* a body from malloc, outside the budget */
    char *if_match, *if_none_match; /* each header's lines joined, if it has several */
    request_trace trace;
    pool_job job;
    SLIST_ENTRY(http_request) finished_link;
    bool body_is_gzip, reply_is_gzip, cancelled;
    bool is_held;     /* its headers came while the layers were loading, and are still to be judged */
    api_pair pairs[]; /* the headers, then the query */
} http_request;

/* The first value of a header, or NULL. */
const char *request_header(const http_request *request, const char *name);

/* Whether the path is under /v1. */
bool request_is_for_api(const http_request *request);

#endif
