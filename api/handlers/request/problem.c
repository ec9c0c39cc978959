/* RFC 9457 problem documents. They are small and of bounded size, so they are made outside the budget. */
#include "api/formats/json/place.h"
#include "api/formats/json/scanner.h"
#include "api/formats/json/strings.h"
#include "api/handlers/request/call.h"
#include "api/handlers/request/format_sniffing.h"

#include <stdarg.h>
#include <stdio.h>

#define DETAIL_BYTES 768
#define TYPE_PREFIX "urn:trigon:problem:"

static const struct {
    const char *code, *title;
    unsigned status;
} problems[] = {
#define PROBLEM_ROW(name, code, status, title) [name] = {code, title, status},
    PROBLEMS(PROBLEM_ROW)
#undef PROBLEM_ROW
};

static bool send_document(api_response *response, json_t *document) {
    trigon_context unlimited = {.root = &unlimited};
    SCOPED text_buffer text = {.context = &unlimited};
    if (json_add_value(&text, document) != TRIGON_OK)
        return false;
    text_add(&text, "\n");
    return call_send(&(api_call){.context = &unlimited, .response = response}, &text) == TRIGON_OK;
}

/* `place` may be NULL, and with a column of 0 is only a line; `region` may be TRIGON_NONE. */
static void respond(api_response *response, problem_code code, char *detail, const json_place *place,
                    uint32_t region) {
    static const char last_resort[] = "{\"type\":\"" TYPE_PREFIX "out_of_memory\","
                                      "\"title\":\"The server is short of memory\",\"status\":503,"
                                      "\"detail\":\"no memory is left\",\"code\":\"out_of_memory\"}\n";
    static api_chunk last_chunk = {last_resort, sizeof last_resort - 1};
    api_response_free(response);
    text_replace_bad_utf8(detail);
    json_t *document = json_pack("{ss+ ss si ss ss}", "type", TYPE_PREFIX, problems[code].code, "title",
                                 problems[code].title, "status", (int)problems[code].status, "detail", detail,
                                 "code", problems[code].code);
    if (place) {
        if (place->column)
            json_object_set_new(document, "pointer", json_string(place->pointer));
        json_object_set_new(document, "line", json_integer((json_int_t)place->line));
        if (place->column)
            json_object_set_new(document, "column", json_integer((json_int_t)place->column));
    }
    if (region != TRIGON_NONE)
        json_object_set_new(document, "region", json_integer(region));
    if (!send_document(response, document)) {
        code = PROBLEM_OUT_OF_MEMORY;
        response->chunks = &last_chunk;
        response->chunk_count = 1;
    }
    response->status = problems[code].status;
    response->problem = code;
    response->content_type = "application/problem+json";
    if (response->status == 503)
        api_response_add_header(response, "Retry-After", "1");
}

void api_response_problem(api_response *response, problem_code code, const char *format, ...) {
    char detail[DETAIL_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    respond(response, code, detail, NULL, TRIGON_NONE);
}

void call_report_failure(api_call *call) {
    if (call->context->error.status == TRIGON_CANCELLED) {
        api_response_problem(call->response, PROBLEM_TIMED_OUT,
                             "the job ran past the server's --timeout, or the server is stopping; "
                             "try again, or send less at once");
        return;
    }
    trigon_context unlimited = {.root = &unlimited};
    /* A body is not read in order, nor checked before it is used. So that a fault of syntax is not taken
     * for something else, the first such fault, if there is one, is what gets reported. */
    api_error error = api_error_get(call->context);
    unsigned status = problems[error.code].status;
    if (!call->body_is_json || (status != 400 && status != 422) ||
        json_validate(&unlimited, call_json_body(call)) == TRIGON_OK)
        (void)api_error_set(&unlimited, &error);
    format_sniffing_explain(call, &unlimited);
    error = api_error_get(&unlimited);
    json_place place;
    const char *at = error.at;
    char detail[DETAIL_BYTES];
    if (at && call->body_is_csv) {
        place = (json_place){.line = charset_line_of(&call->charset, call->request->body, at)};
        (void)snprintf(detail, sizeof detail, "line %zu: %s", place.line, error.cause.detail);
        respond(call->response, error.code, detail, &place, TRIGON_NONE);
        return;
    }
    /* What is read from a file of another format lies outside the body. */
    if ((uintptr_t)at - (uintptr_t)call->request->body > call->request->body_size)
        at = NULL;
    if (at)
        json_find_place(&unlimited, call->request->body, at, &place);
    size_t size = strlen(error.cause.detail), tail = strlen(CALL_OPTIONS_FOLLOW);
    bool lists_options = size > tail && strcmp(error.cause.detail + size - tail, CALL_OPTIONS_FOLLOW) == 0;
    (void)snprintf(detail, sizeof detail, "%s%s", error.cause.detail,
                   lists_options ? call->option_names : "");
    respond(call->response, error.code, detail, at ? &place : NULL, error.cause.region);
}
