#include "api/handlers/request/call.h"
#include "api/catalog/objects/temporary.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#define FULL_CHUNK_BYTES ((size_t)256 << 10)

bool call_decode(text_span encoded, char *out, size_t capacity) {
    size_t size = 0;
    for (const char *at = encoded.data, *end = at + encoded.size; at < end; at++) {
        char byte = *at;
        if (byte == '%') {
            if (end - at < 3 || !isxdigit((unsigned char)at[1]) || !isxdigit((unsigned char)at[2]))
                return false;
            byte = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        }
        if (byte == '\0' || size + 1 == capacity)
            return false;
        out[size++] = byte;
    }
    out[size] = '\0';
    return true;
}

bool api_request_is_write(const api_request *request) {
    const char *method = request->method;
    return strcmp(method, "PUT") == 0 || strcmp(method, "PATCH") == 0 || strcmp(method, "DELETE") == 0;
}

trigon_status call_set_name(api_call *call, text_span encoded) {
    if (call_decode(encoded, call->name, sizeof call->name) &&
        (catalog_name_is_allowed(call->name) ||
         (!api_request_is_write(call->request) && temporary_is_name(call->name))))
        return TRIGON_OK;
    return REFUSE(call->context, PROBLEM_BAD_NAME, NULL,
                  "`%.*s` is not a name: use up to %d letters, digits, `.`, `_` and `-`, beginning with a "
                  "letter or digit",
                  TEXT_QUOTED(encoded), LIMIT_NAME_BYTES);
}

const char *call_header(const api_call *call, const char *name) {
    for (size_t index = 0; index < call->request->header_count; index++)
        if (strcasecmp(call->request->headers[index].name, name) == 0)
            return call->request->headers[index].value;
    return NULL;
}

bool call_body_is(const api_call *call, const char *media_type) {
    const char *given = call_header(call, "Content-Type");
    size_t size = strlen(media_type);
    return given && strcspn(given, "; \t") == size && strncasecmp(given, media_type, size) == 0;
}

text_span call_json_body(api_call *call) {
    call->body_is_json = true;
    return (text_span){call->request->body, call->request->body_size};
}

catalog_conditions call_conditions(const api_call *call) {
    return (catalog_conditions){call_header(call, "If-Match"), call_header(call, "If-None-Match")};
}

void call_warn(api_call *call, const char *code, const char *detail) {
    for (size_t index = 0; index < call->warning_count; index++)
        if (strcmp(call->warnings[index].code, code) == 0)
            return;
    if (call->warning_count < CALL_MAX_WARNINGS)
        call->warnings[call->warning_count++] = (warning){code, detail, TRIGON_NONE, {NAN, NAN}};
}

void call_list_warnings(const api_call *call, warning_list *list) {
    for (size_t index = 0; index < call->warning_count; index++)
        warning_list_put(list, call->warnings[index]);
}

void call_add_warnings_header(const api_call *call) {
    char codes[sizeof call->response->headers->value];
    size_t used = 0;
    for (size_t index = 0; index < call->warning_count && used < sizeof codes; index++)
        used += (size_t)snprintf(codes + used, sizeof codes - used, "%s%s", index ? ", " : "",
                                 call->warnings[index].code);
    if (used)
        api_response_add_header(call->response, "Trigon-Warnings", codes);
}

void api_response_add_header(api_response *response, const char *name, const char *value) {
    if (response->header_count == API_MAX_HEADERS)
        return;
    char *copy = response->headers[response->header_count].value;
    size_t size = strlen(value);
    if (size >= sizeof response->headers->value)
        size = sizeof response->headers->value - 1;
    memcpy(copy, value, size);
    copy[size] = '\0';
    response->headers[response->header_count++].name = name;
}

void api_response_free(api_response *response) {
    if (response->chunk_capacity) {
        for (size_t index = 0; index < response->chunk_count; index++)
            trigon_memory_free((void *)response->chunks[index].data);
        trigon_memory_free(response->chunks);
    }
    if (response->spool)
        response->spool->clear(response->spool);
    response->spooled_size = 0;
    response->status = 0;
    response->content_type = NULL;
    response->charset[0] = '\0';
    response->chunks = NULL;
    response->header_count = response->chunk_count = response->chunk_capacity = 0;
}

trigon_status api_response_append(trigon_context *context, api_response *response, api_chunk chunk) {
    if (response->chunk_count == response->chunk_capacity)
        TRY(vector_grow(context, &response->chunks, &response->chunk_capacity, response->chunk_count + 1,
                        sizeof(api_chunk)));
    response->chunks[response->chunk_count++] = chunk;
    if (response->spool)
        response->spool->offer(response->spool, response);
    return TRIGON_OK;
}

size_t api_response_size(const api_response *response) {
    size_t size = response->spooled_size;
    for (size_t index = 0; index < response->chunk_count; index++)
        size += response->chunks[index].size;
    return size;
}

trigon_status call_send(api_call *call, text_buffer *text) {
    TRY(text->status);
    if (text->size == 0)
        return TRIGON_OK;
    TRY(api_response_append(call->context, call->response, (api_chunk){text->data, text->size}));
    *text = (text_buffer){.context = call->context};
    return TRIGON_OK;
}

trigon_status call_send_if_full(api_call *call, text_buffer *text) {
    if (text->size < FULL_CHUNK_BYTES)
        return text->status;
    TRY(context_spend(call->context, text->size / 16));
    text_trim(text, 0);
    return call_send(call, text);
}

trigon_status call_finish(api_call *call, const char *media_type, text_buffer *text) {
    call->response->status = 200;
    call->response->content_type = media_type;
    return call_send(call, text);
}

void call_add_etag(api_call *call, const catalog_item *item) {
    char tag[VERSION_BYTES + 3];
    (void)snprintf(tag, sizeof tag, "\"%s\"", item->version);
    api_response_add_header(call->response, "ETag", tag);
}

bool call_is_unmodified(api_call *call, const catalog_item *item) {
    call_add_etag(call, item);
    const char *known = call_header(call, "If-None-Match");
    if (!known || !catalog_item_matches(item, known, true))
        return false;
    call->response->status = 304;
    return true;
}
