/* Reading the option `bbox`. */
#ifndef TRIGON_API_REQUEST_BOX_OPTION_H
#define TRIGON_API_REQUEST_BOX_OPTION_H

#include "api/handlers/request/option_table.h"
#include "trigon/geometry.h"

/* Reads west, south, east and north, with commas between them. Their order is not checked. */
trigon_status box_option_parse(trigon_context *context, const char *text, trigon_box *box);

/* The same from an OPTION_LIST, which in the body may be an array. */
trigon_status box_option_read(trigon_context *context, const option_value *option, trigon_box *box);

#endif
