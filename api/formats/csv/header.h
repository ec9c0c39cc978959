/* Finding a CSV file's header, and with it the separator and the columns of coordinates. */
#ifndef TRIGON_API_CSV_HEADER_H
#define TRIGON_API_CSV_HEADER_H

#include "api/formats/csv/names.h"
#include "api/formats/csv/rows.h"

/* Starts as zeros. */
typedef struct table_header {
    char separator;
    text_span row; /* in the file, without its line end */
    size_t columns[AXIS_COUNT];
    bool degrees; /* the coordinates are named as longitude and latitude */
    text_buffer text;
    index_vector ends; /* of each trimmed name in `text` */
} table_header;

/* `wanted` has the caller's name for each axis, or NULL for a usual one. */
trigon_status header_find(trigon_context *context, text_span file, const char *const wanted[AXIS_COUNT],
                          table_header *header);
void header_free(table_header *header);

static inline text_span header_name(const table_header *header, size_t column) {
    size_t start = column ? header->ends.items[column - 1] : 0;
    return (text_span){header->text.data + start, header->ends.items[column] - start};
}

/* For a body that came as JSON: whether it is more like CSV. Looks at the start only. */
bool header_seems_present(text_span body);

#endif
