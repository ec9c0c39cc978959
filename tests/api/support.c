#include "tests/api/support.h"

#include <stdlib.h>

test_fixture fixture;
test_reply reply;

static void *resize(void *user, void *block, size_t old_size, size_t new_size) {
    (void)user;
    (void)old_size;
    if (new_size == 0) {
        free(block);
        return NULL;
    }
    return atomic_fetch_sub(&fixture.allocations_until_failure, 1) == 1 ? NULL : realloc(block, new_size);
}

static void forget_reply(void) {
    api_response_free(&reply.response);
    json_decref(reply.json);
    free(reply.text);
    reply = (test_reply){0};
}

void fixture_start(void) {
    fixture.budget = trigon_budget_create(SIZE_MAX, &(trigon_allocator){resize, NULL});
    fixture.service = api_service_create(&(api_settings){.budget = fixture.budget, .cache_bytes = 1 << 24});
    cr_assert(fixture.service);
}

void fixture_stop(void) {
    forget_reply();
    api_service_destroy(fixture.service);
    if (trigon_budget_used(fixture.budget) != 0)
        abort(); /* Criterion does not fail a test for an assertion in its teardown */
    trigon_budget_destroy(fixture.budget);
}

typedef struct {
    _Atomic long left;
    void (*task)(void *data, size_t index);
    void *data;
} task_queue;

static void *run_backwards(void *data) {
    task_queue *queue = data;
    for (long index; (index = atomic_fetch_sub(&queue->left, 1)) > 0;)
        queue->task(queue->data, (size_t)index - 1);
    return NULL;
}

static void run_on_threads(void *user, size_t count, void (*task)(void *data, size_t index), void *data) {
    (void)user;
    task_queue queue = {(long)count, task, data};
    pthread_t threads[8];
    size_t thread_count = fixture.threads;
    for (size_t i = 0; i < thread_count; i++)
        pthread_create(&threads[i], NULL, run_backwards, &queue);
    for (size_t i = 0; i < thread_count; i++)
        pthread_join(threads[i], NULL);
}

static void keep_reply(void) {
    const api_response *response = &reply.response;
    FILE *stream = open_memstream(&reply.text, &reply.size);
    for (size_t i = 0; i < response->chunk_count; i++)
        fwrite(response->chunks[i].data, 1, response->chunks[i].size, stream);
    fclose(stream);
    reply.status = response->status;
    reply.json = json_loadb(reply.text, reply.size, 0, NULL);
}

unsigned send_bytes(const char *line, const void *body, size_t size) {
    char copy[1024];
    snprintf(copy, sizeof copy, "%s", line);
    forget_reply();
    char *padded = calloc(size + API_BODY_PADDING, 1);
    memcpy(padded, body, size);
    api_pair query[16];
    api_pair header;
    api_request request = {.query = query, .headers = &header, .body = padded, .body_size = size};
    char *rest = copy;
    char *target = strsep(&rest, "\n");
    request.header_count = rest != NULL;
    header.name = strsep(&rest, ":");
    header.value = rest;
    request.method = strsep(&target, " ");
    request.path = strsep(&target, "?");
    for (char *pair; (pair = strsep(&target, "&")); request.query_count++) {
        query[request.query_count].name = strsep(&pair, "=");
        query[request.query_count].value = pair;
    }
    trigon_context_options options = {fixture.budget, UINT64_MAX, {run_on_threads, NULL, fixture.threads}};
    trigon_context *context = trigon_context_create(&options);
    if (fixture.only_tries)
        reply.verdict = api_try(fixture.service, &request, &reply.response);
    else
        api_handle(fixture.service, context, &request, &reply.response);
    trigon_context_destroy(context);
    free(padded);
    keep_reply();
    return reply.status;
}

static char *with_double_quotes(const char *text) {
    char *copy = strdup(text);
    for (char *at = copy; (at = strchr(at, '\''));)
        *at = '"';
    return copy;
}

unsigned send_json(const char *line, const char *body) {
    char *text = with_double_quotes(body);
    send_bytes(line, text, strlen(text));
    free(text);
    return reply.status;
}

const char *reply_header(const char *name) {
    for (size_t i = 0; i < reply.response.header_count; i++)
        if (strcmp(reply.response.headers[i].name, name) == 0)
            return reply.response.headers[i].value;
    return "";
}

void expect_member(const char *name, const char *json) {
    char *text = with_double_quotes(json);
    json_t *expected = json_loads(text, JSON_DECODE_ANY, NULL);
    cr_expect(json_equal(json_object_get(reply.json, name), expected), "%s is not %s in %.600s", name, text,
              reply.text);
    json_decref(expected);
    free(text);
}

static const char *string_member(const char *name) {
    const char *value = json_string_value(json_object_get(reply.json, name));
    return value ? value : "(none)";
}

void expect_problem(unsigned status, const char *code, const char *pointer, const char *part_of_detail) {
    cr_expect(reply.status == status && strcmp(string_member("code"), code) == 0 &&
                  strcmp(string_member("pointer"), pointer ? pointer : "(none)") == 0 &&
                  strstr(string_member("detail"), part_of_detail),
              "wanted %u %s at %s with \"%s\"; got %.600s", status, code, pointer ? pointer : "no place",
              part_of_detail, reply.text);
}

uint64_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return *state ^ *state >> 32;
}

unsigned send_body(const char *line, const void *body, size_t size) {
    return size ? send_bytes(line, body, size) : send_json(line, body);
}

long sweep_allocations(const char *line, const void *body, size_t size, text_span expected) {
    api_response_free(&reply.response);
    size_t used = trigon_budget_used(fixture.budget);
    long nth = 0;
    do {
        fixture.allocations_until_failure = ++nth;
        if (send_body(line, body, size) == 200) {
            cr_assert(reply.size == expected.size && memcmp(reply.text, expected.data, expected.size) == 0,
                      "%s gives %.200s at allocation %ld", line, reply.text, nth);
            continue;
        }
        cr_assert(reply.status == 503 && strstr(reply.text, "out_of_memory"), "%s: %s", line, reply.text);
        cr_assert_eq(trigon_budget_used(fixture.budget), used, "%s leaks at allocation %ld", line, nth);
    } while (fixture.allocations_until_failure <= 0);
    fixture.allocations_until_failure = 0;
    cr_expect_eq(reply.status, 200);
    return nth;
}
