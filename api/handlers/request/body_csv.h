/* What the routes that take CSV share: the option `decimal`, and the warnings about the file. */
#ifndef TRIGON_API_REQUEST_BODY_CSV_H
#define TRIGON_API_REQUEST_BODY_CSV_H

#include "api/formats/csv/doubts.h"
#include "api/handlers/request/options.h"

extern const char *const decimal_words[];

/* The mark that the option names, or 0 to take it from the file. */
char body_csv_mark(const option_value *decimal);

void body_csv_warn(api_call *call, csv_doubts doubts);

#endif
