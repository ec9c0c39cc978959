/* A whole body or file of geometry: one JSON value, a sequence of GeoJSON objects, or bare WKT and WKB. */
#include "api/formats/geometry/reader.h"
#include "api/formats/geometry/well_known.h"

#define RECORD_SEPARATOR '\x1E' /* RFC 8142 puts one before each object */

static const char *skip_separators(const char *at) {
    while (json_is_space(*at) || *at == RECORD_SEPARATOR)
        at++;
    return at;
}

static trigon_status read_bare(trigon_context *context, text_span text, geometry_set *set) {
    const char *end = text.data + text.size;
    TRY(geometry_set_begin(context, set));
    while (text.size > 0) {
        geometry_feature feature = {.at = text.data};
        TRY(well_known_read_bare(context, &text, set));
        feature.geometry = text_between(feature.at, text.data);
        TRY(geometry_end_region(context, set, &feature));
        text = text_between(json_skip_space(text.data), end);
    }
    return TRIGON_OK;
}

/* A value is not checked before it is read. So that a fault of syntax is not taken for something else, the
 * first such fault, if there is one, is what gets reported. Where each value has had its own line, one that
 * is cut short is blamed there, not on the next line. */
static trigon_status explain_failure(json_scanner value, bool is_line) {
    trigon_context *context = value.context;
    trigon_context unlimited = {.root = &unlimited};
    const char *line_end = value.at + strcspn(value.at, "\r\n");
    value.context = &unlimited;
    if (context->error.status < REFUSAL_FIRST_STATUS || json_skip(&value, NULL) == TRIGON_OK)
        return context->error.status;
    api_error error = api_error_get(&unlimited);
    if (is_line && *line_end && error.at >= line_end)
        return REFUSE(context, PROBLEM_MALFORMED_JSON, line_end, "the line ends before its object does");
    return api_error_set(context, &error);
}

trigon_status geometry_read_document(trigon_context *context, text_span document, geometry_set *set) {
    json_scanner scanner;
    TRY(json_begin(context, document, &scanner));
    scanner.at = skip_separators(scanner.at);
    if (well_known_is_bare(scanner.at))
        return read_bare(context, text_between(scanner.at, document.data + document.size), set);
    for (bool is_line = false;;) {
        json_scanner value = scanner;
        if (geometry_read(&scanner, set) != TRIGON_OK)
            return explain_failure(value, is_line);
        const char *end = scanner.at;
        scanner.at = skip_separators(end);
        if (*value.at != '{' || *scanner.at != '{')
            return json_end(&scanner, document);
        is_line = !memchr(value.at, '\n', (size_t)(end - value.at));
    }
}
