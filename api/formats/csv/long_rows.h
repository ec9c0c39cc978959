/* A row with more cells than the header has either a note past its end, or a separator that lacks its quotes
 * and moves the later cells along. This tells which, where that matters to the coordinates. */
#ifndef TRIGON_API_CSV_LONG_ROWS_H
#define TRIGON_API_CSV_LONG_ROWS_H

#include "api/formats/csv/header.h"

/* Reads the row that `outer` has just read again, with a reader of its own. Refuses it if its coordinates may
 * well be in other cells. Sets *is_doubtful if they could be, but that is unlikely. */
trigon_status long_row_check(row_reader *reader, const row_reader *outer, const table_header *header,
                             const table_options *options, bool *is_doubtful);

#endif
