/* What a client should be told of a CSV file that was read. */
#ifndef TRIGON_API_CSV_DOUBTS_H
#define TRIGON_API_CSV_DOUBTS_H

#include "api/formats/csv/table.h"

typedef struct csv_doubts {
    bool unknown_charset, odd_columns, long_rows, skipped_rows, out_of_range, numbers_as_text;
} csv_doubts;

/* `drops_misfits` says that the caller leaves out the points that cannot be degrees. */
static inline csv_doubts csv_doubts_of(const point_table *table, bool drops_misfits) {
    return (csv_doubts){.unknown_charset = table->options.charset->is_unknown,
                        .odd_columns = table->header.layout.is_odd,
                        .long_rows = table->evidence.has_doubtful_long_row,
                        .skipped_rows = table->evidence.skipped_rows > 0,
                        .out_of_range = drops_misfits};
}

#endif
