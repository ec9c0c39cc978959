/* A service to send requests to, on a budget that is checked for leaks when the test ends. */
#ifndef TRIGON_TESTS_API_SUPPORT_H
#define TRIGON_TESTS_API_SUPPORT_H

#include "api/catalog/resources/service.h"

#include <criterion/criterion.h>
#include <jansson.h>

typedef struct {
    api_service *service;
    trigon_budget *budget;
    size_t threads;
    _Atomic long allocations_until_failure; /* one allocation fails, when this reaches 0 from above */
    bool only_tries;                        /* requests go to api_try */
} test_fixture;

extern test_fixture fixture;
void fixture_start(void);
void fixture_stop(void);

/* The latest reply; each request replaces it. */
typedef struct {
    unsigned status;
    char *text;
    size_t size;
    json_t *json; /* NULL where jansson cannot read it */
    api_response response;
    api_verdict verdict;
} test_reply;

extern test_reply reply;

/* `line` is "METHOD /path?query", perhaps followed by "\nName:value". Returns the status. */
unsigned send_bytes(const char *line, const void *body, size_t size);
/* The same, with each ' in the body standing for ". */
unsigned send_json(const char *line, const char *body);
/* send_json if `size` is 0, and otherwise send_bytes. */
unsigned send_body(const char *line, const void *body, size_t size);

/* Sends a request as send_body does, failing each of its allocations in turn. Each try must be a 503 that
 * leaves nothing behind, or else give `expected`. Returns the number of tries. */
long sweep_allocations(const char *line, const void *body, size_t size, text_span expected);

const char *reply_header(const char *name);
/* A member of the reply must equal `json`, in which ' stands for ". */
void expect_member(const char *name, const char *json);
/* `pointer` is NULL where the reply must have none. */
void expect_problem(unsigned status, const char *code, const char *pointer, const char *part_of_detail);

uint64_t next_random(uint64_t *state);

#endif
