/* What the reader of a CSV file of points is told. */
#ifndef TRIGON_API_CSV_OPTIONS_H
#define TRIGON_API_CSV_OPTIONS_H

#include "api/formats/csv/charset.h"
#include "api/formats/csv/names.h"
#include "trigon/geometry.h"

/* What is known of the coordinates before the file is read. */
typedef enum value_kind {
    VALUES_UNKNOWN,     /* they are degrees if they are named or written so, and most of them fit */
    VALUES_DEGREES,     /* whatever the columns are called */
    VALUES_NOT_DEGREES, /* likewise */
} value_kind;

/* A column that has a part to play, such as a time, and goes by several names. */
typedef struct role_column {
    const char *name;         /* NULL for the first of the usual ones that the header has */
    const char *const *usual; /* in lower case, without punctuation; ends with NULL */
    const char *option;       /* that names it; NULL if the file may lack it */
} role_column;

typedef struct table_options {
    const text_charset *charset;
    const char *names[AXIS_COUNT]; /* NULL for a usual one */
    char decimal_mark;             /* 0 to take it from the file */
    bool splits_at_blanks;         /* runs of spaces and tabs separate the cells, and nothing else does */
    value_kind values;
    bool converts_degrees; /* under VALUES_UNKNOWN, degrees would be converted, and so can match */
    /* Where coordinates can match as they stand, or an empty box. It tells between two likely readings. */
    trigon_box area;
    const text_span *others; /* the names of more columns to read */
    size_t other_count;
    const role_column *roles; /* to read after those */
    size_t role_count;
    /* The rows are to be regions. So there is no area to go by, and WKT would have served too. */
    bool is_of_features;
    bool skips_faults; /* a row that cannot be read has no point, and is counted */
    size_t kept_bytes; /* the most memory for rows that need not be read again */
} table_options;

#endif
