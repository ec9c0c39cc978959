/* Rows and cells of CSV text, by libcsv, with the place where each row ends. The text must be followed by a
 * zero byte, as a body is, or be whole lines of such a text. */
#ifndef TRIGON_API_CSV_ROWS_H
#define TRIGON_API_CSV_ROWS_H

#include "api/base/error.h"
#include "api/base/text.h"

#include <csv.h>

#define CELL_PADDING 8

/* The cell has lost its quotes and the space outside them, and is valid during the call only. A zero byte
 * follows it, and then CELL_PADDING bytes that may be read. */
typedef void (*cell_visitor)(void *data, size_t column, text_span cell);

typedef struct row_reader {
    trigon_context *context;
    struct csv_parser parser;
    const char *at, *end;
    const char *next_quote; /* as last looked for, or NULL */
    cell_visitor visit;
    void *data;
    /* Of the last row. A blank line has no cells, and `filled` leaves out empty cells at the end. */
    text_span row; /* without its line end */
    size_t cells, filled;
    bool row_ended;
} row_reader;

row_reader rows_open(trigon_context *context, text_span text, char separator, cell_visitor visit, void *data);
void rows_close(row_reader *reader);
/* Reads the row at reader->at, which must be before the end. After a failure, only closing is left. */
trigon_status rows_next(row_reader *reader);

/* The first CR or LF from `at` on, or `end`. */
const char *rows_line_end(const char *at, const char *end);
/* The line, from 1, that holds `at`. LF, CRLF and CR each end one. */
size_t rows_line_of(const char *text, const char *at);
/* Drops spaces, tabs and no-break spaces from both ends. */
text_span cell_trim(text_span cell);

#endif
