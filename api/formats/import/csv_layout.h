/* Where a CSV file of features has its header and its geometry. */
#ifndef TRIGON_API_IMPORT_CSV_LAYOUT_H
#define TRIGON_API_IMPORT_CSV_LAYOUT_H

#include "api/base/text.h"

/* Starts as zeros. */
typedef struct csv_layout {
    char separator;   /* 0 if no column holds WKT or WKB */
    text_span header; /* without its line end */
    size_t width;
    index_vector geometry_columns;
} csv_layout;

/* Finds the columns by what they hold, in the first rows, so their names do not matter. */
trigon_status csv_layout_find(trigon_context *context, text_span file, csv_layout *layout);
void csv_layout_free(csv_layout *layout);

#endif
