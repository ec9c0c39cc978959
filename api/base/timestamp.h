/* RFC 3339 times, as seconds since 1970 with no leap seconds. */
#ifndef TRIGON_API_BASE_TIMESTAMP_H
#define TRIGON_API_BASE_TIMESTAMP_H

#include "api/base/text.h"

#define TIMESTAMP_MAX_BYTES 32

/* Also takes what databases and spreadsheets write: a space for the T, slashes in the date, no seconds, and a
 * zone of UTC, +01 or +0100. A time with no zone is read as UTC. */
bool timestamp_parse(text_span text, double *seconds, bool *has_zone);

/* Writes UTC to the microsecond, and returns the end; or NULL for a year that has not four digits. */
char *timestamp_format(char *out, double seconds);

#endif
