/* What a cell holds where a coordinate or a point is expected. */
#ifndef TRIGON_API_CSV_COORDINATES_H
#define TRIGON_API_CSV_COORDINATES_H

#include "api/formats/csv/names.h"
#include "api/formats/csv/numbers.h"

typedef enum cell_kind {
    CELL_READ, /* its value is NaN if it is empty */
    CELL_WORD, /* it has no digit, and so no coordinate; its value is NaN */
    CELL_UNREADABLE,
    CELL_OTHER_AXIS, /* its hemisphere is one of the other coordinate's */
} cell_kind;

/* Reads a number or an angle from a row reader's cell, trimmed. `mark` is the decimal mark, or 0 to take it
 * from the cell. */
cell_kind cell_read_coordinate(text_span cell, size_t axis, char mark, bool is_named_degrees,
                               cell_number *number);

/* Reads a point as WKT or hexadecimal WKB; or as two coordinates, if `first_axis` is not AXIS_COUNT. */
cell_kind cell_read_point(text_span cell, size_t first_axis, char mark, cell_number numbers[AXIS_COUNT]);

#endif
