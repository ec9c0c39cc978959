/* A route's options, declared in a table and read from the query string and the JSON body alike. */
#ifndef TRIGON_API_REQUEST_OPTIONS_H
#define TRIGON_API_REQUEST_OPTIONS_H

#include "api/handlers/request/call.h"
#include "api/handlers/request/option_table.h"

/* Reads the query string alone. A NULL table means that the route takes no options. */
trigon_status options_from_query(api_call *call, const option_row *table, option_value *values);
/* Reads the query string, and the body as a JSON object of options. */
trigon_status options_from_request(api_call *call, const option_row *table, option_value *values);

#endif
