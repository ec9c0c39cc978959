#include "tests/fuzz/support/exchange.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_PAIRS = 16,
    MOST_BYTES = 8 << 20,
    MOST_STEPS = 50000
};

static trigon_budget *budget;
static api_service *service;
static char *reply_text;

api_service *exchange_open(void) {
    budget = trigon_budget_create(MOST_BYTES, NULL);
    return service = api_service_create(&(api_settings){.budget = budget, .cache_bytes = 1 << 20});
}

void exchange_close(void) {
    free(TAKE(reply_text));
    api_service_destroy(service);
    REQUIRE(trigon_budget_used(budget) == 0);
    trigon_budget_destroy(budget);
}

text_span exchange_pad(const void *data, size_t size) {
    char *copy = calloc(size + API_BODY_PADDING, 1);
    REQUIRE(copy);
    return (text_span){memcpy(copy, data, size), size};
}

static size_t split_pairs(char *text, const char *between, const char *within, api_pair *pairs) {
    size_t count = 0;
    for (char *pair; count < MOST_PAIRS && (pair = strsep(&text, between)); count++) {
        pairs[count].name = strsep(&pair, within);
        pairs[count].value = pair;
    }
    return count;
}

static text_span join_chunks(const api_response *response) {
    size_t size = 0;
    for (size_t i = 0; i < response->chunk_count; i++)
        size += response->chunks[i].size;
    free(reply_text);
    char *at = reply_text = calloc(size + API_BODY_PADDING, 1);
    REQUIRE(at);
    for (size_t i = 0; i < response->chunk_count; at += response->chunks[i++].size)
        if (response->chunks[i].size > 0)
            memcpy(at, response->chunks[i].data, response->chunks[i].size);
    return (text_span){reply_text, size};
}

static void check_reply(const api_response *response, text_span body) {
    const char *type = response->content_type ? response->content_type : "";
    REQUIRE(response->status >= 200 && (response->status < 500 || response->status == 503));
    REQUIRE((response->status >= 400) == (strcmp(type, "application/problem+json") == 0));
    for (size_t i = 0; i < response->header_count; i++)
        REQUIRE(!strpbrk(response->headers[i].value, "\r\n"));
    if (!strstr(type, "json"))
        return;
    json_error_t error;
    json_t *json = json_loadb(body.data, body.size, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &error);
    /* Properties come back as they were sent, and may be valid JSON that jansson cannot hold. */
    if (!json && json_error_code(&error) != json_error_numeric_overflow &&
        json_error_code(&error) != json_error_null_byte_in_key)
        fuzz_fail("%s in the reply %s", error.text, body.data);
    if (response->status >= 400)
        REQUIRE(json_number_value(json_object_get(json, "status")) == response->status &&
                json_string_length(json_object_get(json, "code")) > 0 &&
                json_string_length(json_object_get(json, "detail")) > 0);
    json_decref(json);
}

exchange_reply exchange_send(const char *head, text_span body) {
    char *copy = strdup(head), *lines = copy, *target = strsep(&lines, "\n");
    api_pair query[MOST_PAIRS], headers[MOST_PAIRS];
    body = exchange_pad(body.data, body.size);
    api_request request = {.query = query, .headers = headers, .body = body.data, .body_size = body.size};
    request.method = strsep(&target, " ");
    request.path = target ? strsep(&target, "?") : "";
    request.query_count = split_pairs(target, "&", "=", query);
    request.header_count = split_pairs(lines, "\n", ":", headers);
    for (size_t i = 0; i < request.header_count; i++)
        headers[i].value = headers[i].value ? headers[i].value : "";

    trigon_context *context =
        trigon_context_create(&(trigon_context_options){.budget = budget, .work_limit = MOST_STEPS});
    api_response response = {0};
    if (api_try(service, &request, &response) != API_ANSWERED)
        api_handle(service, context, &request, &response);
    trigon_context_destroy(context);
    free((void *)body.data);
    free(copy);

    exchange_reply reply = {response.status, join_chunks(&response)};
    check_reply(&response, reply.body);
    api_response_free(&response);
    return reply;
}
