/* A CSV file of features: a column of WKT or WKB, or two of coordinates, and the rest as properties. */
#ifndef TRIGON_API_IMPORT_CSV_H
#define TRIGON_API_IMPORT_CSV_H

#include "api/formats/csv/doubts.h"
#include "api/formats/geometry/set.h"

/* What a client may say of the file. Zeros leave it all to the file. */
typedef struct csv_hints {
    const char *names[AXIS_COUNT]; /* of the columns of coordinates, which then go before any of geometry */
    char decimal_mark;
    value_kind values;
} csv_hints;

/* Whether the file has a header, and either kind of geometry. */
trigon_status csv_has_features(trigon_context *context, text_span file, const csv_hints *hints, bool *found);

/* Appends a region for each row, in bounded memory. `column` is needed only if several hold geometry. */
trigon_status csv_read_features(trigon_context *context, text_span file, const char *column,
                                const csv_hints *hints, geometry_set *set, csv_doubts *doubts);

#endif
