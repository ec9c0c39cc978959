/* Reading each row's point, and noting what the rows show of the file as a whole. */
#ifndef TRIGON_API_CSV_RECORDS_H
#define TRIGON_API_CSV_RECORDS_H

#include "api/formats/csv/coordinates.h"
#include "api/formats/csv/degrees.h"
#include "api/formats/csv/header.h"
#include "api/formats/csv/other_cells.h"

/* What the coordinates show of one decimal mark. */
typedef struct mark_evidence {
    bool certain;
    const char *doubtful_row; /* the first, or NULL */
} mark_evidence;

/* What one coordinate's cells hold. Each row is the first of its kind, or NULL. */
typedef struct axis_evidence {
    bool has_number;
    const char *word_row;
    const char *unsigned_row, *negative_row; /* only under SIGN_OMITTED */
} axis_evidence;

/* Starts as zeros. */
typedef struct row_evidence {
    mark_evidence marks[2]; /* point, comma */
    axis_evidence axes[AXIS_COUNT];
    degree_tally degrees;
    size_t skipped_rows, empty_rows; /* the latter have only separators */
    bool has_angles, has_doubtful_long_row;
} row_evidence;

/* Notes the decimal mark of a number, which may be 0. */
static inline void evidence_add_mark(row_evidence *evidence, char mark, bool is_doubtful, const char *row) {
    mark_evidence *own = &evidence->marks[mark == ','];
    if (!is_doubtful)
        own->certain |= mark != 0;
    else if (!own->doubtful_row)
        own->doubtful_row = row;
}

/* Adds the evidence of later rows. */
void evidence_merge(row_evidence *evidence, const row_evidence *later);

typedef struct record_reader {
    row_reader rows, long_rows;
    const table_header *header;
    const table_options *options;
    other_cells *others;
    cell_visitor visit; /* of the cells that hold the point */
    bool may_be_plain;
    row_evidence evidence;
    /* Of the last row. */
    trigon_point point; /* NaN if it has none */
    trigon_status status;
    cell_number numbers[AXIS_COUNT];
    bool is_word[AXIS_COUNT];
} record_reader;

/* The reader must not be moved afterwards. */
void records_open(trigon_context *context, const table_header *header, const table_options *options,
                  text_span text, other_cells *others, record_reader *reader);
void records_close(record_reader *reader);
/* Reads the row at reader->rows.at, as rows_next does, and its point. Unless the row is blank, it adds one to
 * the other cells. */
trigon_status records_next(record_reader *reader);
/* The same, far faster, for up to `most` rows that begin before `until`, while they are plain. Gives each
 * one's point and line end. */
trigon_status records_read_plain(record_reader *reader, const char *until, size_t most, trigon_point *points,
                                 const char **ends, size_t *count);

#endif
