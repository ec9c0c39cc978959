/* A point file with no header, whose columns are given as letters, such as PNEZD. */
#ifndef TRIGON_API_SURVEY_COLUMN_ORDER_H
#define TRIGON_API_SURVEY_COLUMN_ORDER_H

#include "api/formats/csv/header.h"

/* Fills in the header that the file would have. Its row is empty, and lies where the points begin. Its one
 * other column is the height's, or TRIGON_NONE. The file is UTF-8. */
trigon_status column_order_apply(trigon_context *context, text_span file, const char *letters, char mark,
                                 table_header *header);

/* What the first lines of a file are like, if its columns are not known. */
typedef struct number_rows {
    size_t count;   /* of those with several numbers */
    bool has_names; /* a line above them is as wide, as a header would be */
    bool is_xyz;    /* the first is three numbers between spaces or tabs */
    text_span first;
} number_rows;

trigon_status number_rows_find(trigon_context *context, text_span file, number_rows *found);

#endif
