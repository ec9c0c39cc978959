#include "server/http/shortage.h"
#include "core/base/memory.h"

#include <sys/param.h>

void shortage_open_account(http_request *request) {
    request->account = account_open(request->server->budget);
    if (request->account)
        request->context->options.budget = request->account;
}

void shortage_close_account(http_request *request) {
    account_close(request->account);
}

void shortage_explain(http_request *request) {
    api_response *response = &request->response;
    if (response->status != MHD_HTTP_SERVICE_UNAVAILABLE || response->problem != PROBLEM_OUT_OF_MEMORY ||
        !request->account)
        return;
    server_state *server = request->server;
    size_t needed = account_needed(request->account), limit = server->settings->max_memory;
    size_t stored = budget_lasting(server->budget);
    stored -= MIN(stored, api_count_cache(server->service).bytes); /* the cache gives way */
    if (!needed || needed + stored <= limit)
        return;
    if (reply_spool_report_refusal(&request->spool, response))
        return; /* the disk would have made room, so it is the one to blame */
    api_response_problem(
        response, PROBLEM_OUT_OF_MEMORY,
        "the request alone needs at least %zu bytes of memory, but --max-memory is %zu bytes, "
        "of which layers, meshes and the server hold %zu; trying again will not help, so send "
        "less at once or raise --max-memory",
        needed, limit, stored);
    response->header_count = 0; /* Retry-After is its only header */
}
