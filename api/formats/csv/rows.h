/* Rows and cells of CSV text, by libcsv, with the place where each row ends. The text must be followed by a
 * zero byte, as a body is, or be whole lines of such a text. */
#ifndef TRIGON_API_CSV_ROWS_H
#define TRIGON_API_CSV_ROWS_H

#include "api/base/error.h"
#include "api/formats/csv/charset.h"

#include <csv.h>

#define CELL_PADDING 8

/* The cell is UTF-8 if the file has a charset. It has lost its quotes and the space outside them, and is
 * valid during the call only. CELL_PADDING bytes that may be read follow it. */
typedef void (*cell_visitor)(void *data, size_t column, text_span cell);

typedef struct row_reader {
    trigon_context *context;
    struct csv_parser parser;
    charset_converter decoder;
    text_buffer decoded; /* the line being parsed */
    const char *at, *end;
    const char *next_quote; /* as last looked for, or NULL */
    cell_visitor visit;
    void *data;
    /* Of the last row. A blank line has no cells, and `filled` leaves out empty cells at the end. */
    text_span row; /* without its line end */
    size_t cells, filled;
    bool row_ended, spans_lines;
} row_reader;

/* Borrows the charset. A space as the separator stands for any run of spaces and tabs, in text that needs no
 * converting. */
row_reader rows_open(trigon_context *context, const text_charset *charset, text_span text, char separator,
                     cell_visitor visit, void *data);
void rows_close(row_reader *reader);
/* Reads the row at reader->at, which must be before the end. After a failure, only rows_recover and closing
 * are left. */
trigon_status rows_next(row_reader *reader);
/* Takes a row whose quotes are at fault to be its line, so that reading can go on. Fails if a quote was open
 * at a line end, since where the next row begins is then unknown. */
bool rows_recover(row_reader *reader);

/* Whether the line at `at` begins with # or //. The text needs no converting. */
static inline bool line_is_comment(const char *at) {
    at += strspn(at, " \t");
    return at[0] == '#' || (at[0] == '/' && at[1] == '/');
}

/* Drops spaces, tabs and no-break spaces from both ends. */
text_span cell_trim(text_span cell);

#endif
