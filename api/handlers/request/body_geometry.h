/* A request's whole body as a file of geometry, in any format. */
#ifndef TRIGON_API_REQUEST_BODY_GEOMETRY_H
#define TRIGON_API_REQUEST_BODY_GEOMETRY_H

#include "api/formats/import/csv.h"
#include "api/handlers/request/body_csv.h"

typedef struct body_file {
    api_call *call;
    const char *source_layer; /* which of the file's layers; or NULL */
    csv_hints csv;
} body_file;

/* From the options of these names. */
csv_hints body_csv_hints(const option_value *x_column, const option_value *y_column,
                         const option_value *decimal);

/* Appends the regions of a body_file to the set. */
trigon_status body_read_geometry(trigon_context *context, const void *source, geometry_set *set);

/* The body as UTF-8, which is in `decoded` if it had to be converted. It is absent if the body is not text,
 * or is JSON, WKT or a drawing. */
trigon_status body_as_text(const api_call *call, text_buffer *decoded, text_span *text);

/* Whether the body is a file of geometry, and so neither an object of options nor an array of float64. */
trigon_status body_is_file(const api_call *call, bool *found);
/* For a route that takes either, after it has read the body as options with this status. If that failed
 * because the body is a file, the failure is dropped. Trying options first saves the usual request a pass. */
trigon_status body_turns_out_file(api_call *call, trigon_status status, bool *found);

#endif
