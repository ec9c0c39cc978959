/* Advice for a client that sends a bare geometry where a route takes an object of options. */
#ifndef TRIGON_API_REQUEST_ERROR_HINT_H
#define TRIGON_API_REQUEST_ERROR_HINT_H

#include "api/handlers/request/call.h"
#include "api/handlers/request/option_table.h"

/* Call once reading the body has failed. Rewords the error if the body is what belongs under one of the
 * table's members, and returns its status. */
trigon_status error_hint_add(api_call *call, const option_row *table, json_scanner body);

#endif
