/* Whether a column of a CSV file of features holds numbers, booleans or text, from all of its cells. */
#ifndef TRIGON_API_IMPORT_CSV_TYPES_H
#define TRIGON_API_IMPORT_CSV_TYPES_H

#include "api/base/text.h"

/* What a column's cells are. Starts as zeros. */
typedef struct column_survey {
    size_t numbers, booleans, words; /* a word has no digit */
    bool is_filled, has_code;        /* a code has a digit, but is no number; 01234 is one */
    unsigned ruled_out, shown;       /* decimal marks: that a number cannot have, and that one contains */
} column_survey;

/* What a file says of its decimal mark. */
typedef struct file_marks {
    char separator;
    char mark; /* as given, or as the coordinates show it; or 0 */
    bool is_given;
    unsigned shown; /* by columns that can be read in one way only */
} file_marks;

typedef struct column_type {
    enum {
        COLUMN_OF_TEXT,
        COLUMN_OF_NUMBERS,
        COLUMN_OF_BOOLEANS
    } kind;
    char mark;
    /* Why text is text, though it may be meant as numbers: two readings, or a few words. */
    bool is_unclear, has_stray_words;
} column_type;

/* Cells are a row reader's, trimmed. */
void column_survey_add(column_survey *survey, text_span cell);
void file_marks_add(file_marks *marks, const column_survey *survey);
/* Once every column has been added to the marks. */
column_type column_type_of(const column_survey *survey, const file_marks *marks);

/* Writes a cell of a column of numbers or booleans as JSON, with all of its digits. */
void column_write_value(text_buffer *out, column_type type, text_span cell);

#endif
