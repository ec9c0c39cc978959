/* Cells kept in memory: a header's names, and the first rows below it, which settle what names leave open. */
#ifndef TRIGON_API_CSV_SAMPLE_H
#define TRIGON_API_CSV_SAMPLE_H

#include "api/formats/csv/rows.h"

/* Starts as zeros but for the text's context. A failure to add shows in the text's status. */
typedef struct cell_list {
    text_buffer text;
    index_vector ends; /* of each trimmed cell in `text` */
} cell_list;

/* A cell_visitor for a cell_list. */
void cell_list_add(void *list, size_t column, text_span cell);
void cell_list_free(cell_list *list);

/* Padded as a row reader's cell is. */
static inline text_span cell_list_at(const cell_list *list, size_t index) {
    size_t start = index ? list->ends.items[index - 1] : 0;
    return (text_span){list->text.data + start, list->ends.items[index] - start};
}

/* Starts as zeros. */
typedef struct row_sample {
    cell_list cells;
    size_t count;
    uint32_t starts[LIMIT_CSV_SAMPLE_ROWS + 1]; /* of each row in `cells` */
} row_sample;

/* Keeps the first rows of the text that can be read and are not blank. */
trigon_status sample_read(trigon_context *context, const text_charset *charset, text_span text,
                          char separator, row_sample *sample);
void sample_free(row_sample *sample);

static inline size_t sample_width(const row_sample *sample, size_t row) {
    return sample->starts[row + 1] - sample->starts[row];
}

/* Empty past the row's end. */
text_span sample_cell(const row_sample *sample, size_t row, size_t column);

#endif
