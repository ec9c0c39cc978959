#include "api/formats/csv/sample.h"

#define SAMPLE_BYTES (64U << 10) /* no row that begins later is kept */

void cell_list_add(void *list, size_t column, text_span cell) {
    (void)column;
    cell_list *cells = list;
    text_buffer *text = &cells->text;
    text_add_span(text, cell_trim(cell));
    char *padding = text_reserve(text, CELL_PADDING + 1);
    if (!padding)
        return;
    memset(padding, 0, CELL_PADDING + 1);
    text->status = VECTOR_PUSH(text->context, &cells->ends, (uint32_t)text->size);
}

void cell_list_free(cell_list *list) {
    trigon_memory_free(list->text.data);
    VECTOR_FREE(&list->ends);
    list->text = (text_buffer){0};
}

trigon_status sample_read(trigon_context *context, const text_charset *charset, text_span text,
                          char separator, row_sample *sample) {
    sample->cells.text.context = context;
    SCOPED_BY(rows_close)
    row_reader reader = rows_open(context, charset, text, separator, cell_list_add, &sample->cells);
    while (sample->count < LIMIT_CSV_SAMPLE_ROWS && reader.at < reader.end &&
           (size_t)(reader.at - text.data) < SAMPLE_BYTES) {
        trigon_status status = rows_next(&reader);
        TRY(sample->cells.text.status);
        if (status == REFUSAL_STATUS(PROBLEM_MALFORMED_CSV)) {
            TRY(context_spend(context, (size_t)(reader.at - reader.row.data)));
            if (!rows_recover(&reader))
                break;
            cell_list *cells = &sample->cells;
            cells->ends.count = sample->starts[sample->count];
            cells->text.size = cells->ends.count ? cells->ends.items[cells->ends.count - 1] : 0;
            continue;
        }
        TRY(status);
        if (reader.cells)
            sample->starts[++sample->count] = (uint32_t)sample->cells.ends.count;
    }
    return TRIGON_OK;
}

void sample_free(row_sample *sample) {
    cell_list_free(&sample->cells);
}

text_span sample_cell(const row_sample *sample, size_t row, size_t column) {
    static const char nothing[CELL_PADDING + 1];
    return column < sample_width(sample, row) ? cell_list_at(&sample->cells, sample->starts[row] + column)
                                              : (text_span){nothing, 0};
}
