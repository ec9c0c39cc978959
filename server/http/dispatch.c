#include "server/http/dispatch.h"
#include "server/http/access.h"
#include "server/http/admission.h"
#include "server/http/cors.h"
#include "server/http/encoding.h"
#include "server/http/job.h"
#include "server/http/operations.h"
#include "server/http/reply.h"
#include "server/http/shortage.h"
#include "server/http/trace.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Mid-upload there is no way to reply, so a refused body is read to its end: this far past its limit. */
#define DISCARD_LIMIT ((size_t)256 << 20)

static enum MHD_Result collect_pair(void *cursor, enum MHD_ValueKind kind, const char *name,
                                    const char *value) {
    (void)kind;
    api_pair **next = cursor;
    if (*name || value) /* a stray "&" is nothing */
        *(*next)++ = (api_pair){name, value};
    return MHD_YES;
}

static size_t collect_pairs(struct MHD_Connection *handle, enum MHD_ValueKind kind, api_pair *pairs) {
    api_pair *next = pairs;
    MHD_get_connection_values(handle, kind, collect_pair, &next);
    return (size_t)(next - pairs);
}

/* Repeated lines of a header are one list, and the API reads only the first. So that one gets them all, in
 * *joined, which the caller frees. Returns false if there is no memory. */
static bool join_lines(api_pair *headers, size_t count, const char *name, char **joined) {
    api_pair *first = NULL;
    for (api_pair *header = headers; header < headers + count; header++) {
        if (strcasecmp(header->name, name) != 0)
            continue;
        first = first ? first : header;
        if (header == first)
            continue;
        char *longer = NULL;
        if (asprintf(&longer, "%s, %s", first->value, header->value) < 0)
            return false;
        free(*joined);
        first->value = *joined = longer;
    }
    return true;
}

static bool join_conditions(http_request *request) {
    size_t count = request->call.header_count;
    return join_lines(request->pairs, count, MHD_HTTP_HEADER_IF_MATCH, &request->if_match) &&
           join_lines(request->pairs, count, MHD_HTTP_HEADER_IF_NONE_MATCH, &request->if_none_match);
}

/* A proxy may send the whole URL in place of the path. */
static const char *path_of(const char *target) {
    const char *authority = target[0] == '/' ? NULL : strstr(target, "://");
    if (!authority)
        return target;
    const char *path = strchr(authority + 3, '/');
    return path ? path : "/";
}

static http_request *create_request(http_connection *connection, const char *method, const char *target) {
    struct MHD_Connection *handle = connection->handle;
    int pair_count = MHD_get_connection_values(handle, MHD_HEADER_KIND, NULL, NULL) +
                     MHD_get_connection_values(handle, MHD_GET_ARGUMENT_KIND, NULL, NULL);
    server_state *server = connection->loop->server;
    trigon_context *context = server_create_context(server);
    http_request *request = context ? malloc(sizeof *request + (size_t)pair_count * sizeof(api_pair)) : NULL;
    if (!request) {
        trigon_context_destroy(context);
        return NULL;
    }
    *request = (http_request){
        .connection = connection, .server = server, .context = context, .body.area = &server->spools};
    shortage_open_account(request);
    request->spool = reply_spool_create(&server->spools, server->budget);
    request->response.spool = &request->spool.hooks;
    size_t header_count = collect_pairs(handle, MHD_HEADER_KIND, request->pairs);
    api_pair *query = request->pairs + header_count;
    request->call = (api_request){.method = method,
                                  .path = path_of(target),
                                  .headers = request->pairs,
                                  .header_count = header_count,
                                  .query = query,
                                  .query_count = collect_pairs(handle, MHD_GET_ARGUMENT_KIND, query)};
    return request;
}

static bool announces_body(const http_request *request) {
    return request->body.expected || request_header(request, MHD_HTTP_HEADER_TRANSFER_ENCODING);
}

static bool must_wait_for_layers(const http_request *request) {
    return !atomic_load(&request->server->is_loaded) && request_is_for_api(request);
}

static bool check_loaded(http_request *request) {
    if (!must_wait_for_layers(request))
        return true;
    api_response_problem(&request->response, PROBLEM_NOT_READY,
                         "the server is stopping, and has not loaded its layers");
    return false;
}

/* A reply now ends the connection, so only a request whose body is unwanted gets one. A request that is held
 * comes here again when its connection resumes. Until then its body is not read, and takes no memory. */
static enum MHD_Result take_headers(http_request *request) {
    request->is_held =
        !request->is_held && !request->connection->loop->drain_start && must_wait_for_layers(request);
    if (request->is_held) {
        connection_suspend(request->connection, PHASE_HELD);
        return MHD_YES;
    }
    /* Only a client that has access learns whether the disk is full. */
    if (check_loaded(request) && admission_check(request) &&
        (cors_is_preflight(request) || access_check(request) || !announces_body(request)) &&
        spool_check_room(&request->body, &request->response))
        return MHD_YES;
    request->connection->refused_early = true;
    return reply_send(request);
}

static enum MHD_Result take_piece(http_request *request, const char *piece, size_t size) {
    request->received += size;
    if (request->response.status)
        return request->received <= request->body_limit + DISCARD_LIMIT ? MHD_YES : MHD_NO;
    if (admission_check_size(request, request->received) &&
        spool_append(request->context, &request->body, piece, size, &request->response))
        connection_credit_bytes(request->connection, request->received - size, request->received);
    else
        spool_free(&request->body);
    return MHD_YES;
}

static enum MHD_Result dispatch(http_request *request) {
    bool answered = cors_answer(request) || operations_answer(request);
    bool queued = answered ? job_compress_reply(request) : job_answer(request);
    return queued ? MHD_YES : reply_send(request);
}

enum MHD_Result request_advance(void *user, struct MHD_Connection *handle, const char *path,
                                const char *method, const char *version, const char *piece,
                                size_t *piece_size, void **slot) {
    (void)user;
    (void)version;
    http_request *request = *slot;
    if (!request) {
        http_connection *connection = connection_of(handle);
        request = connection ? create_request(connection, method, path) : NULL;
        if (!request)
            return MHD_NO;
        *slot = connection->request = request;
        trace_begin(request);
        return join_conditions(request) ? take_headers(request) : MHD_NO;
    }
    if (request->is_held)
        return take_headers(request);
    size_t size = *piece_size;
    *piece_size = 0;
    if (size)
        return take_piece(request, piece, size);
    return request->response.status ? reply_send(request) : dispatch(request);
}

void request_finish(void *user, struct MHD_Connection *handle, void **slot,
                    enum MHD_RequestTerminationCode reason) {
    (void)user;
    (void)handle;
    http_request *request = *slot;
    if (!request)
        return;
    trace_end(request, reason == MHD_REQUEST_TERMINATED_COMPLETED_OK);
    *slot = request->connection->request = NULL;
    connection_enter(request->connection, PHASE_IDLE);
    spool_free(&request->body);
    api_response_free(&request->response);
    reply_spool_destroy(&request->spool);
    free((void *)request->page.data);
    shortage_close_account(request);
    free(request->if_match);
    free(request->if_none_match);
    trigon_context_destroy(request->context);
    free(request);
}
