#include "server/http/encoding.h"
#include "api/base/text.h"
#include "server/bodies/gzip.h"

#include <stdlib.h>
#include <strings.h>

/* A smaller reply fits one packet as it is. */
#define MIN_DEFLATED_BYTES 1024
#define MEDIA_BINARY "application/octet-stream"

/* Walks the comma-separated items of every header of one name. */
typedef struct {
    const api_request *call;
    const char *header;
    size_t next_header;
    const char *rest;
    text_span name; /* of the current item */
    double weight;
} coding_list;

static bool next_coding(coding_list *list) {
    while (!list->rest || !*(list->rest += strspn(list->rest, ", \t"))) {
        if (list->next_header == list->call->header_count)
            return false;
        const api_pair *header = &list->call->headers[list->next_header++];
        list->rest = strcasecmp(header->name, list->header) == 0 ? header->value : NULL;
    }
    list->name = (text_span){list->rest, strcspn(list->rest, ",; \t")};
    const char *parameter = list->rest + list->name.size;
    parameter += strspn(parameter, "; \t");
    list->weight = strncasecmp(parameter, "q=", 2) == 0 ? strtod(parameter + 2, NULL) : 1;
    list->rest += strcspn(list->rest, ",");
    return true;
}

static bool is_named(text_span name, const char *word) {
    return name.size == strlen(word) && strncasecmp(name.data, word, name.size) == 0;
}

static bool is_gzip(text_span name) {
    return is_named(name, "gzip") || is_named(name, "x-gzip");
}

static bool is_binary(const char *media_type) {
    return media_type && strncasecmp(media_type, MEDIA_BINARY, strlen(MEDIA_BINARY)) == 0;
}

static bool name_accepted_coding(http_request *request) {
    api_response_add_header(&request->response, MHD_HTTP_HEADER_ACCEPT_ENCODING, "gzip");
    return false;
}

bool encoding_check_body(http_request *request) {
    if (!request->body.size)
        return true;
    coding_list list = {.call = &request->call, .header = MHD_HTTP_HEADER_CONTENT_ENCODING};
    while (next_coding(&list)) {
        if (is_named(list.name, "identity"))
            continue;
        if (!is_gzip(list.name) || request->body_is_gzip) {
            api_response_problem(&request->response, PROBLEM_UNSUPPORTED_ENCODING,
                                 "Content-Encoding `%.*s` is not supported%s; send the body as it is, or "
                                 "compressed once with gzip",
                                 TEXT_QUOTED(list.name), request->body_is_gzip ? " on top of gzip" : "");
            return name_accepted_coding(request);
        }
        request->body_is_gzip = true;
    }
    /* No text begins as gzip does, but a float64 may. */
    if (request->body_is_gzip || strncmp(request->call.body, "\x1f\x8b", 2) != 0 ||
        is_binary(request_header(request, MHD_HTTP_HEADER_CONTENT_TYPE)))
        return true;
    api_response_problem(&request->response, PROBLEM_UNSUPPORTED_ENCODING,
                         "the body is gzip, so it needs the header `Content-Encoding: gzip`");
    return name_accepted_coding(request);
}

bool encoding_inflate_body(http_request *request) {
    if (!request->body_is_gzip)
        return true;
    uint64_t start = uv_hrtime();
    bool inflated = gzip_inflate(request->context, &request->body, request->body_limit, &request->response);
    request->call.body = request->body.data;
    request->call.body_size = request->body.size;
    request->call.body_file = spool_file(&request->body);
    atomic_store(&request->inflated_size, request->body.size);
    request->response.usage.nanoseconds[API_PARSE] += uv_hrtime() - start;
    return inflated;
}

/* Many clients ask for gzip unbidden, and deflating a binary reply takes several times as long as computing
 * it. So that one is compressed only for a client that rules out the plain form. */
static bool client_wants_gzip(const http_request *request) {
    double gzip = -1, identity = -1, others = -1;
    coding_list list = {.call = &request->call, .header = MHD_HTTP_HEADER_ACCEPT_ENCODING};
    while (next_coding(&list)) {
        if (is_gzip(list.name))
            gzip = list.weight;
        else if (is_named(list.name, "identity"))
            identity = list.weight;
        else if (is_named(list.name, "*"))
            others = list.weight;
    }
    gzip = gzip < 0 ? others : gzip;
    identity = identity < 0 ? others : identity;
    return gzip > 0 && (is_binary(request->response.content_type) ? identity == 0 : gzip >= identity);
}

/* The size of a body that some client would get compressed, or else 0. The metrics are left out, since
 * they must wait for neither memory nor a thread. */
static size_t negotiable_size(const http_request *request) {
    size_t size = api_response_size(&request->response);
    return size >= MIN_DEFLATED_BYTES && !request->page.data ? size : 0;
}

size_t encoding_bytes_to_deflate(const http_request *request) {
    size_t size = negotiable_size(request);
    return size && client_wants_gzip(request) ? size : 0;
}

void encoding_deflate_reply(http_request *request, trigon_context *context) {
    if (!encoding_bytes_to_deflate(request))
        return;
    uint64_t start = uv_hrtime();
    request->reply_is_gzip = gzip_deflate(context, &request->response) == TRIGON_OK;
    request->response.usage.nanoseconds[API_WRITE] += uv_hrtime() - start;
}

bool encoding_add_headers(const http_request *request, struct MHD_Response *reply) {
    if (request->reply_is_gzip && !MHD_add_response_header(reply, MHD_HTTP_HEADER_CONTENT_ENCODING, "gzip"))
        return false;
    bool varies = request->reply_is_gzip || negotiable_size(request) ||
                  request->response.status == MHD_HTTP_NOT_MODIFIED;
    return !varies || MHD_add_response_header(reply, MHD_HTTP_HEADER_VARY, MHD_HTTP_HEADER_ACCEPT_ENCODING);
}
