/* A CSV file of features: a column of WKT or WKB, or two of coordinates, and the rest as properties. */
#ifndef TRIGON_API_IMPORT_CSV_H
#define TRIGON_API_IMPORT_CSV_H

#include "api/formats/geometry/set.h"

/* Whether the file has a header, and either kind of geometry. */
trigon_status csv_has_features(trigon_context *context, text_span file, bool *found);

/* Appends a region for each row, in bounded memory. `column` is needed only if several hold geometry. */
trigon_status csv_read_features(trigon_context *context, text_span file, const char *column,
                                geometry_set *set);

#endif
