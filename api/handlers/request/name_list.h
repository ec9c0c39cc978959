/* Options that list names, such as `fields`. */
#ifndef TRIGON_API_REQUEST_NAME_LIST_H
#define TRIGON_API_REQUEST_NAME_LIST_H

#include "api/base/text_set.h"
#include "api/handlers/request/option_table.h"

/* Adds the names of an OPTION_LIST: an array of strings, or a text with commas between them. Refuses an empty
 * list, and one of more than LIMIT_FIELDS. */
trigon_status name_list_read(trigon_context *context, const option_value *option, text_set *names);

/* Replaces the buffer's text with part of a query string, decoded. `option` names it in a refusal. */
trigon_status name_list_decode(const char *option, const char *encoded, text_buffer *decoded);

#endif
