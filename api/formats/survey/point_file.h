/* A point file: CSV or XYZ text with a point and its height in each row. */
#ifndef TRIGON_API_SURVEY_POINT_FILE_H
#define TRIGON_API_SURVEY_POINT_FILE_H

#include "api/formats/import/csv.h"
#include "api/formats/survey/survey.h"

/* What a client may say of the file. Zeros leave it all to the file. */
typedef struct point_file_hints {
    csv_hints csv;
    const char *height_name;
    const char *letters; /* the order of the columns, in place of a header */
} point_file_hints;

typedef struct point_file_doubts {
    csv_doubts csv;
    bool assumed_columns, no_heights, missing_heights, missing_places, commented_rows;
} point_file_doubts;

/* Whether a text has a header that names coordinates, or rows of numbers. It is UTF-8, padded as a body is.
 */
trigon_status point_file_recognise(trigon_context *context, text_span file, bool *found);

/* Appends the points of the rows that have one. A failure names its line. */
trigon_status point_file_read(trigon_context *context, text_span file, const point_file_hints *hints,
                              survey *found, point_file_doubts *doubts);

#endif
