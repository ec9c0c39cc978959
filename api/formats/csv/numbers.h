/* Coordinates as spreadsheets write them: with a decimal point or comma, and perhaps thousands marked. */
#ifndef TRIGON_API_CSV_NUMBERS_H
#define TRIGON_API_CSV_NUMBERS_H

#include "api/base/text.h"

typedef struct cell_number {
    double value;  /* NaN for a cell that is empty, or has a word that programs write for that */
    char mark;     /* the decimal mark that the cell shows or implies, or 0 */
    bool doubtful; /* the mark might instead set off thousands, as in 12,345 */
    bool is_angle, has_hemisphere; /* it is written as only degrees are; and with N, S, E or W */
} cell_number;

/* Reads a row reader's cell, trimmed. `mark` is the decimal mark, or 0 to take it from the cell. */
bool cell_read_number(text_span cell, char mark, cell_number *number);
/* Whether it is empty or a mark for no value, such as #N/A: no digit, and no letters but NA, NaN, null or
 * None. */
bool cell_is_placeholder(text_span cell);
/* Whether it is digits, perhaps after a minus sign. */
bool cell_is_whole(text_span cell);

#endif
