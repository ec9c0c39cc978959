#include "server/http/trace.h"
#include "server/http/operations.h"
#include "server/process/log.h"

#include <ctype.h>
#include <netdb.h>
#include <string.h>

#define ID_HEADER "X-Request-Id"
#define MAX_ID_BYTES 128
/* What proxies commonly record for a request that ended without its whole reply. */
#define STATUS_UNANSWERED 499

size_t trace_route_count(void) {
    return api_route_count() + operations_route_count() + 1;
}

api_route trace_route_at(size_t route) {
    if (route < api_route_count())
        return api_route_at(route);
    if (route + 1 == trace_route_count())
        return (api_route){"other", "other"};
    api_route named = {.method = MHD_HTTP_METHOD_GET};
    (void)snprintf(named.path, sizeof named.path, "%s", operations_path_at(route - api_route_count()));
    return named;
}

static size_t route_of(const http_request *request) {
    if (!request_is_for_api(request))
        return api_route_count() + operations_route_of(&request->call);
    size_t route = api_route_of(&request->call);
    return route < api_route_count() ? route : trace_route_count() - 1;
}

/* Admits UUIDs, base64 and the trace ids of load balancers, and nothing that means something in a page. */
static bool is_sane(const char *id) {
    size_t size = 0;
    while (id[size] && (isalnum((unsigned char)id[size]) || strchr("-_.:;=+/@", id[size])))
        size++;
    return size > 0 && size <= MAX_ID_BYTES && !id[size];
}

static void write_hex(char *out, uint64_t value) {
    for (int digit = 0; digit < 16; digit++)
        out[digit] = "0123456789abcdef"[value >> (60 - 4 * digit) & 15];
}

void trace_begin(http_request *request) {
    request_trace *trace = &request->trace;
    trace->start = uv_hrtime();
    trace->route = route_of(request);
    trace->id = request_header(request, ID_HEADER);
    if (trace->id && is_sane(trace->id))
        return;
    uint64_t *next = request->connection->loop->next_request_id;
    write_hex(trace->made_id, next[0]);
    write_hex(trace->made_id + TRACE_ID_DIGITS / 2, next[1]++);
    trace->id = trace->made_id;
}

/* Appends "NAME;dur=MILLISECONDS, ". Three of printf's %f would cost more than locating a point does. */
static char *write_timing(char *out, const char *name, uint64_t nanoseconds) {
    char digits[24], *end = digits + sizeof digits, *at = end;
    for (uint64_t rest = (nanoseconds + 500) / 1000; rest || end - at < 5; rest /= 10) {
        *--at = (char)('0' + rest % 10);
        if (end - at == 3)
            *--at = '.';
    }
    out = stpcpy(stpcpy(out, name), ";dur=");
    return stpcpy(mempcpy(out, at, (size_t)(end - at)), ", ");
}

bool trace_add_headers(const http_request *request, struct MHD_Response *reply) {
    if (!MHD_add_response_header(reply, ID_HEADER, request->trace.id))
        return false;
    if (!request_is_for_api(request))
        return true;
    char timings[(API_STAGE_COUNT + 1) * 48], *end = timings;
    if (request->trace.is_job)
        end = write_timing(end, "queue", request->trace.waited);
    for (api_stage stage = 0; stage < API_STAGE_COUNT; stage++)
        end = write_timing(end, api_stage_name(stage), request->response.usage.nanoseconds[stage]);
    end[-2] = '\0';
    return MHD_add_response_header(reply, "Server-Timing", timings);
}

/* The query is left out: it holds people's positions, and is where a token would be put by mistake. */
static void log_request(const http_request *request, const request_outcome *outcome) {
    const struct sockaddr *address =
        MHD_get_connection_info(request->connection->handle, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
    char client[64] = "";
    getnameinfo(address, sizeof(struct sockaddr_storage), client, sizeof client, NULL, 0, NI_NUMERICHOST);
    uint64_t microseconds = outcome->nanoseconds / 1000;
    log_info("request",
             json_pack("{s:s,s:s,s:o,s:o,s:i,s:f,s:I,s:I}", "id", request->trace.id, "client", client,
                       "method", log_text(request->call.method), "path", log_text(request->call.path),
                       "status", (int)outcome->status, "milliseconds", (double)microseconds / 1000,
                       "bytes_received", (json_int_t)outcome->bytes_received, "bytes_sent",
                       (json_int_t)outcome->bytes_sent));
}

void trace_end(http_request *request, bool reply_sent) {
    const api_response *response = &request->response;
    bool answered = reply_sent && !request->trace.abandoned;
    request_outcome outcome = {.route = request->trace.route,
                               .status = answered ? response->status : STATUS_UNANSWERED,
                               .nanoseconds = uv_hrtime() - request->trace.start,
                               .bytes_received = request->received,
                               .usage = response->usage};
    if (answered && strcmp(request->call.method, MHD_HTTP_METHOD_HEAD) != 0)
        outcome.bytes_sent = api_response_size(response);
    metrics_count_request(request->connection->loop->counts, &outcome);
    if (request->server->settings->access_log)
        log_request(request, &outcome);
}
