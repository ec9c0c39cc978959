#include "server/http/access.h"
#include "server/http/cors.h"
#include "server/process/tokens.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define CHALLENGE "Bearer realm=\"trigon\""

static bool refuses_writes(const server_state *server) {
    return !server->on_loopback && !server->settings->write_token.size && !server->settings->anonymous_writes;
}

/* The token of an Authorization header, or NULL. */
static const char *presented_token(const http_request *request) {
    static const char scheme[] = "Bearer ";
    const char *value = request_header(request, MHD_HTTP_HEADER_AUTHORIZATION);
    if (!value || strncasecmp(value, scheme, strlen(scheme)) != 0)
        return NULL;
    value += strlen(scheme);
    return value + strspn(value, " ");
}

static bool challenge(http_request *request, problem_code code, const char *header, const char *detail) {
    api_response_problem(&request->response, code, "%s", detail);
    api_response_add_header(&request->response, MHD_HTTP_HEADER_WWW_AUTHENTICATE, header);
    return false;
}

static bool check_token(http_request *request, bool needs_write_token) {
    const server_settings *settings = request->server->settings;
    const char *presented = presented_token(request);
    if (!presented)
        return challenge(request, PROBLEM_UNAUTHORIZED, CHALLENGE,
                         "this request needs the header `Authorization: Bearer TOKEN`");
    bool writer = token_matches(&settings->write_token, presented);
    bool reader = token_matches(&settings->read_token, presented);
    if (!writer && !reader)
        return challenge(request, PROBLEM_UNAUTHORIZED, CHALLENGE ", error=\"invalid_token\"",
                         "the token is not one of this server's");
    if (!writer && needs_write_token)
        return challenge(request, PROBLEM_FORBIDDEN, CHALLENGE ", error=\"insufficient_scope\"",
                         "that is the read token; PUT, PATCH and DELETE need the write token");
    return true;
}

/* Whether the host is localhost or an IP address, which no name server can point at another machine. */
static bool has_fixed_host(const char *origin) {
    const char *start = strstr(origin, "://");
    if (!start)
        return false;
    start += strlen("://");
    bool is_six = *start == '[';
    char host[INET6_ADDRSTRLEN + 1];
    size_t size = strcspn(start + is_six, is_six ? "]" : ":");
    if (size >= sizeof host)
        return false;
    (void)snprintf(host, sizeof host, "%.*s", (int)size, start + is_six);
    struct in6_addr address;
    return strcasecmp(host, "localhost") == 0 || inet_pton(is_six ? AF_INET6 : AF_INET, host, &address) == 1;
}

/* A page whose name has been pointed at this server counts as its own in a browser (DNS rebinding). Programs
 * send no Origin. */
static bool check_origin(http_request *request) {
    const char *origin = request_header(request, MHD_HTTP_HEADER_ORIGIN);
    if (!origin || has_fixed_host(origin) || cors_allows_origin(request))
        return true;
    api_response_problem(&request->response, PROBLEM_FORBIDDEN,
                         "a page from the origin `%.200s` may not write without a token; add it to "
                         "--cors-origin, or start the server with --write-token",
                         origin);
    return false;
}

bool access_check(http_request *request) {
    const server_settings *settings = request->server->settings;
    /* Routes are matched before any decoding, so no other spelling of a path reaches these. */
    if (!request_is_for_api(request) && strcmp(request->call.path, "/metrics") != 0)
        return true;
    bool writes = api_request_is_write(&request->call);
    if (writes && refuses_writes(request->server)) {
        api_response_problem(&request->response, PROBLEM_FORBIDDEN,
                             "the server listens beyond loopback and has no write token, so it takes no "
                             "writes; start it with --write-token, or with --anonymous-writes");
        return false;
    }
    bool needs_write_token = writes && settings->write_token.size;
    if (needs_write_token || settings->read_token.size)
        return check_token(request, needs_write_token);
    return !writes || check_origin(request);
}

const char *access_describe_reads(const server_state *server) {
    return server->settings->read_token.size ? "token" : "open";
}

const char *access_describe_writes(const server_state *server) {
    if (refuses_writes(server))
        return "refused";
    return server->settings->write_token.size ? "token" : access_describe_reads(server);
}
