#include "api/handlers/request/error_hint.h"

#include "api/formats/geometry/position.h"
#include "api/formats/geometry/reader.h"
#include "api/formats/geometry/well_known.h"

#include <stdio.h>

/* Whether the body is a geometry on its own: a GeoJSON object, positions, or WKT or WKB. */
static bool is_unwrapped(json_scanner scanner) {
    trigon_context quiet = {.root = &quiet};
    const char *at = scanner.at;
    trigon_point point;
    double height;
    if (*at == '[')
        return position_read_any(&(json_scanner){&quiet, .at = at + 1}, &point, &height) == TRIGON_OK;
    if (*at == '{')
        return geometry_has_type(scanner);
    return well_known_has_type(at + (*at == '"'));
}

trigon_status error_hint_add(api_call *call, const option_row *table, json_scanner body) {
    char forms[sizeof call->context->error.detail] = "";
    for (const option_row *row = table; row && row->name; row++) {
        size_t used = strlen(forms);
        if (strcmp(row->name, "geometry") == 0 || strcmp(row->name, "points") == 0 ||
            strcmp(row->name, "regions") == 0 || strcmp(row->name, "shapes") == 0)
            (void)snprintf(forms + used, sizeof forms - used,
                           *row->name == 's' ? "%s{\"%s\": [{\"geometry\": ...}]}" : "%s{\"%s\": ...}",
                           used ? " or " : "", row->name);
    }
    if (!*forms || call->context->error.status < REFUSAL_FIRST_STATUS || !is_unwrapped(body))
        return call->context->error.status;
    call->body_is_json = false;
    return REFUSE(call->context, PROBLEM_MISSING_OPTION, body.at,
                  "the body is a geometry on its own; wrap it%s as %s",
                  strchr("[{\"", *body.at) ? "" : ", in double quotes,", forms);
}
