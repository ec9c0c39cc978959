/* Finding a CSV file's header, and with it the separator and the columns of coordinates. */
#ifndef TRIGON_API_CSV_HEADER_H
#define TRIGON_API_CSV_HEADER_H

#include "api/formats/csv/layout.h"

/* Starts as zeros. */
typedef struct table_header {
    char separator;
    text_span row; /* in the file, without its line end */
    cell_list names;
    row_layout layout;
    index_vector others; /* the column of each of the options' other names and roles, or TRIGON_NONE */
    bool may_run_on;     /* a row may be longer than the header, though other columns are read */
    bool is_free_form;   /* there are comments, and no cell before the last holds the separator */
} table_header;

/* Refuses what is plainly no table of text. */
trigon_status header_check_form(trigon_context *context, const text_charset *charset, text_span file);
trigon_status header_find(trigon_context *context, text_span file, const table_options *options,
                          table_header *header);
/* Refuses a name that no column has, or that several have. Letter case counts only where it decides. */
trigon_status header_find_others(trigon_context *context, const table_options *options, table_header *header);
void header_free(table_header *header);

static inline size_t header_width(const table_header *header) {
    return header->names.ends.count;
}

static inline text_span header_name(const table_header *header, size_t column) {
    return cell_list_at(&header->names, column);
}

/* For a body that came as JSON: whether it is more like CSV. Looks at the start only. */
bool header_seems_present(text_span body);

#endif
