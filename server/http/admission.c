#include "server/http/admission.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* libmicrohttpd lets these through, though a proxy in front might end the request somewhere else. */
static const char *framing_fault(const api_request *call) {
    const char *length = NULL;
    bool chunked = false;
    for (const api_pair *header = call->headers; header < call->headers + call->header_count; header++) {
        if (strpbrk(header->name, " \t"))
            return "a header's name contains white space";
        if (strcasecmp(header->name, MHD_HTTP_HEADER_CONTENT_LENGTH) == 0) {
            if (length && strcmp(length, header->value) != 0)
                return "two Content-Length headers disagree";
            length = header->value;
        } else if (strcasecmp(header->name, MHD_HTTP_HEADER_TRANSFER_ENCODING) == 0) {
            if (chunked || strcasecmp(header->value, "chunked") != 0)
                return "the only Transfer-Encoding allowed is chunked, once";
            chunked = true;
        }
    }
    return length && chunked ? "Content-Length and Transfer-Encoding are both given" : NULL;
}

bool admission_check_size(http_request *request, size_t size) {
    size_t limit = request->body_limit;
    if (size > limit)
        api_response_problem(
            &request->response, PROBLEM_BODY_TOO_LARGE,
            "the body is over the limit of %zu bytes; send less at a time, or raise --max-body", limit);
    return size <= limit;
}

/* Without a disk to spool to, any body is held in memory. */
static size_t body_limit_of(const http_request *request) {
    const server_state *server = request->server;
    bool streamed = server->spools.folder && api_request_streams_body(&request->call);
    return streamed ? server->settings->max_streamed_body : server->settings->max_body;
}

bool admission_check(http_request *request) {
    const char *fault = framing_fault(&request->call);
    if (fault) {
        api_response_problem(&request->response, PROBLEM_BAD_FRAMING, "%s", fault);
        return false;
    }
    const char *method = request->call.method;
    if ((strcmp(method, MHD_HTTP_METHOD_PUT) == 0 || strcmp(method, MHD_HTTP_METHOD_PATCH) == 0) &&
        request_header(request, MHD_HTTP_HEADER_CONTENT_RANGE)) {
        api_response_problem(&request->response, PROBLEM_PARTIAL_BODY,
                             "a %s with Content-Range is not supported; send the whole body in one request",
                             method);
        return false;
    }
    const char *length = request_header(request, MHD_HTTP_HEADER_CONTENT_LENGTH);
    request->body.expected = length ? strtoull(length, NULL, 10) : 0;
    request->body_limit = body_limit_of(request);
    return admission_check_size(request, request->body.expected);
}
