#include "server/http/reply.h"
#include "server/http/cors.h"
#include "server/http/encoding.h"

/* libmicrohttpd copies the list of chunks into the connection's small buffer, so the chunks beyond
 * this many are joined into the last. */
#define MAX_VECTORS 256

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
    struct MHD_IoVec vectors[MAX_VECTORS];
    size_t count = response->chunk_count <= MAX_VECTORS ? response->chunk_count : MAX_VECTORS - 1;
    for (size_t i = 0; i < count; i++)
        vectors[i] = (struct MHD_IoVec){response->chunks[i].data, response->chunks[i].size};
    for (size_t i = count; i < response->chunk_count; i++)
        request->joined.expected += response->chunks[i].size;
    for (size_t i = count; i < response->chunk_count; i++)
        if (!body_append(request->context, &request->joined, response->chunks[i].data,
                         response->chunks[i].size))
            return NULL;
    if (request->joined.size)
        vectors[count++] = (struct MHD_IoVec){request->joined.data, request->joined.size};
    return MHD_create_response_from_iovec(vectors, (unsigned)count, NULL, NULL);
}

static bool add_headers(const http_request *request, struct MHD_Response *reply) {
    const api_response *response = &request->response;
    bool added = !response->content_type ||
                 MHD_add_response_header(reply, MHD_HTTP_HEADER_CONTENT_TYPE, response->content_type);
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
    struct MHD_Response *reply = wrap_body(request);
    if (!reply) {
        body_free(&request->joined);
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
