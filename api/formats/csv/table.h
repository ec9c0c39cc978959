/* A CSV file of points of any size, in slices: each row's coordinates, and where cells can be appended to it.
 * The whole file is read once, for its faults, its width and what its coordinates are. The rows of a large
 * one are not kept from then, but read again a slice at a time. */
#ifndef TRIGON_API_CSV_TABLE_H
#define TRIGON_API_CSV_TABLE_H

#include "api/formats/csv/records.h"

typedef struct table_row {
    uint32_t end; /* its line end's offset in the slice */
    uint32_t cells;
} table_row;

/* Whole rows. Blank lines are in the text only. */
typedef struct table_slice {
    text_span text;
    bool is_read, has_rows; /* without a fault; and `rows` and `points` are filled in */
    size_t row_count;
    VECTOR(table_row) rows;
    VECTOR(trigon_point) points; /* NaN for a row that has none */
    other_cells others;          /* padded as a row reader's cell is */
    size_t width;
    bool is_utf8; /* or has a charset of its own */
    row_evidence evidence;
} table_slice;

/* Starts as zeros. The slices hold all that follows the header's last cell, and depend on the file alone. */
typedef struct point_table {
    text_span file;
    table_options options;
    table_header header;
    VECTOR(table_slice) slices;
    size_t width, row_count; /* the most cells in any row, the header included; and the rows below it */
    row_evidence evidence;
    char decimal_mark;
    bool is_mark_certain;  /* it is given, or the coordinates show it */
    bool is_utf8;          /* or has a charset of its own */
    bool is_degrees;       /* the points are longitudes and latitudes, though some may be out of range */
    bool is_named_degrees; /* and the file itself says so */
} point_table;

/* Borrows the file, which is padded as a body is, and what the options point to. */
trigon_status table_read(trigon_context *context, text_span file, const table_options *options,
                         point_table *table);
/* The same, for a table whose header the caller has filled in. */
trigon_status table_read_rows(trigon_context *context, text_span file, const table_options *options,
                              point_table *table);
void table_free(point_table *table);

/* Sets the decimal mark from the evidence, or refuses. A doubtful number takes the mark of the certain ones.
 * With none, 12.345 is a decimal, and so is 12,345 between semicolons. */
trigon_status table_settle_mark(trigon_context *context, point_table *table);

/* Fills in a slice's rows and points, unless it has them. Threads may do so for different slices at once. */
trigon_status table_load_slice(trigon_context *context, const point_table *table, table_slice *slice);
void table_unload_slice(table_slice *slice);

#endif
