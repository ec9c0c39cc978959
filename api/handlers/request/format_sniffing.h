/* Bodies that are not in any of their route's formats. */
#ifndef TRIGON_API_REQUEST_FORMAT_SNIFFING_H
#define TRIGON_API_REQUEST_FORMAT_SNIFFING_H

#include "api/handlers/request/call.h"

/* If a failure to read the body comes of its being empty, binary or another kind of file, makes the context's
 * error say so. */
void format_sniffing_explain(const api_call *call, trigon_context *context);

#endif
