#include "server/http/reply.h"
#include "server/http/cors.h"
#include "server/http/encoding.h"
#include "server/http/shortage.h"
#include "server/http/trace.h"

#include <stdio.h>
#include <sys/param.h>

/* libmicrohttpd copies the list of chunks into the connection's small buffer, so it takes only this many. */
#define MAX_VECTORS 256
/* A body that is spooled, or has more chunks, is copied through a buffer of this size. */
#define BUFFER_BYTES ((size_t)64 << 10)

/* libmicrohttpd asks for the body in order. */
static ssize_t read_body(void *user, uint64_t offset, char *out, size_t size) {
    http_request *request = user;
    size = MIN(size, request->reply_size - offset);
    if (offset != request->sent.offset || !reply_spool_read(&request->response, &request->sent, out, size))
        return MHD_CONTENT_READER_END_WITH_ERROR;
    connection_credit_bytes(request->connection, offset, offset + size);
    return (ssize_t)size;
}

static ssize_t read_nothing(void *user, uint64_t position, char *out, size_t size) {
    (void)user;
    (void)position;
    (void)out;
    (void)size;
    return MHD_CONTENT_READER_END_OF_STREAM;
}

/* RFC 9110 lets a 304 give only the length that a 200 would have. libmicrohttpd 0.9.75 leaves the length out
 * only if it is unknown, and then sends a last chunk even after a 304, unless the connection is to close. */
static struct MHD_Response *wrap_not_modified(void) {
    struct MHD_Response *reply =
        MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, 1, read_nothing, NULL, NULL);
    if (reply)
        MHD_set_response_options(reply, MHD_RF_HTTP_1_0_COMPATIBLE_STRICT, MHD_RO_END);
    return reply;
}

static struct MHD_Response *wrap_body(http_request *request) {
    const api_response *response = &request->response;
    if (response->status == MHD_HTTP_NOT_MODIFIED)
        return wrap_not_modified();
    if (response->spooled_size || response->chunk_count > MAX_VECTORS) {
        request->reply_size = api_response_size(response);
        return MHD_create_response_from_callback(request->reply_size, BUFFER_BYTES, read_body, request, NULL);
    }
    struct MHD_IoVec vectors[MAX_VECTORS];
    for (size_t i = 0; i < response->chunk_count; i++)
        vectors[i] = (struct MHD_IoVec){response->chunks[i].data, response->chunks[i].size};
    return MHD_create_response_from_iovec(vectors, (unsigned)response->chunk_count, NULL, NULL);
}

static bool add_content_type(const api_response *response, struct MHD_Response *reply) {
    const char *value = response->content_type;
    char with_charset[128];
    if (value && *response->charset) {
        (void)snprintf(with_charset, sizeof with_charset, "%s; charset=%s", value, response->charset);
        value = with_charset;
    }
    return !value || MHD_add_response_header(reply, MHD_HTTP_HEADER_CONTENT_TYPE, value);
}

static bool add_headers(const http_request *request, struct MHD_Response *reply) {
    const api_response *response = &request->response;
    bool added = add_content_type(response, reply);
    for (size_t i = 0; added && i < response->header_count; i++)
        added = MHD_add_response_header(reply, response->headers[i].name, response->headers[i].value);
    added = added && trace_add_headers(request, reply) && encoding_add_headers(request, reply) &&
            cors_add_headers(request, reply);
    if (added && atomic_load(&request->server->stage) != SERVER_SERVING)
        added = MHD_add_response_header(reply, MHD_HTTP_HEADER_CONNECTION, "close");
    return added;
}

enum MHD_Result reply_send(http_request *request) {
    connection_enter(request->connection, PHASE_SENDING);
    shortage_explain(request);
    struct MHD_Response *reply = wrap_body(request);
    if (!reply) {
        request->reply_is_gzip = false;
        api_response_problem(&request->response, PROBLEM_OUT_OF_MEMORY,
                             "there is not enough memory left to send the reply");
        reply = wrap_body(request);
    }
    if (!reply)
        return MHD_NO;
    enum MHD_Result result = MHD_NO;
    if (add_headers(request, reply))
        result = MHD_queue_response(request->connection->handle, request->response.status, reply);
    MHD_destroy_response(reply);
    return result;
}
