/* One request as a handler sees it, and the ways to answer it. */
#ifndef TRIGON_API_REQUEST_CALL_H
#define TRIGON_API_REQUEST_CALL_H

#include "api/base/error.h"
#include "api/base/stage_timer.h"
#include "api/catalog/resources/service.h"
#include "api/formats/csv/charset.h"
#include "api/formats/geometry/warnings.h"

#define MEDIA_JSON "application/json"
#define MEDIA_GEOJSON "application/geo+json"
#define MEDIA_CSV "text/csv"
#define MEDIA_BINARY "application/octet-stream"

#define CALL_MAX_WARNINGS 8
/* A detail that ends so is completed with the call's `option_names`. */
#define CALL_OPTIONS_FOLLOW "; this route takes "

typedef struct api_call {
    api_service *service;
    trigon_context *context;
    const api_request *request;
    api_response *response;
    char name[LIMIT_NAME_BYTES + 1]; /* the path's {name}, decoded and checked */
    text_span names;   /* on a route that takes several layers, its {name} as it stands; or absent */
    bool body_is_json; /* set once the body has been taken as JSON */
    bool body_is_csv;
    text_charset charset;                /* of a CSV body */
    warning warnings[CALL_MAX_WARNINGS]; /* about the whole request, one for each code */
    size_t warning_count;
    char option_names[512];
} api_call;

/* A handler fills in the response, or fails and leaves the problem document to its caller. */
typedef trigon_status (*api_handler)(api_call *call);

/* Decodes %XX into a string. Fails if an escape is bad or gives a zero, or if the result does not fit. */
bool call_decode(text_span encoded, char *out, size_t capacity);
/* Checks a name and sets call->name. */
trigon_status call_set_name(api_call *call, text_span encoded);

/* A request header's value, or NULL. */
const char *call_header(const api_call *call, const char *name);
/* Whether Content-Type names this media type. */
bool call_body_is(const api_call *call, const char *media_type);
/* The body, for reading as JSON. */
text_span call_json_body(api_call *call);
catalog_conditions call_conditions(const api_call *call);

/* Notes a doubt about the whole request. Both texts are static. Only the request's own thread may call it.
 * The reply lists the codes in Trigon-Warnings. */
void call_warn(api_call *call, const char *code, const char *detail);
/* Adds those warnings to a list, for a JSON reply. */
void call_list_warnings(const api_call *call, warning_list *list);
void call_add_warnings_header(const api_call *call);

/* Moves the text, without a copy, to the end of the response's body, and leaves the buffer empty. */
trigon_status call_send(api_call *call, text_buffer *text);
/* Sends the text once it has grown to a chunk's size, so that a long reply is never held whole. */
trigon_status call_send_if_full(api_call *call, text_buffer *text);
/* Sends the last of a body, with status 200. */
trigon_status call_finish(api_call *call, const char *media_type, text_buffer *text);
void call_add_etag(api_call *call, const catalog_item *item);
/* Adds the ETag to a read. If If-None-Match names it, answers 304 and returns true. */
bool call_is_unmodified(api_call *call, const catalog_item *item);

/* Replaces the response with the problem document for the context's error. */
void call_report_failure(api_call *call);

#endif
