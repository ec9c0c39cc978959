/* The values that come with each point: those of `where_each`, and then those of `sum`. */
#ifndef TRIGON_API_POINTS_COLUMNS_H
#define TRIGON_API_POINTS_COLUMNS_H

#include "api/base/text_set.h"
#include "api/handlers/request/option_table.h"

/* One option's columns. Starts as zeros. */
typedef struct point_columns {
    const option_value *option;
    text_set names;
    VECTOR(text_span) arrays; /* for each name, if the option is a JSON object of arrays */
} point_columns;

/* Reads an object of arrays where the points are JSON, and otherwise a list of names. Borrows the option,
 * which need not be given. */
trigon_status point_columns_read(trigon_context *context, const option_value *option, bool is_json,
                                 point_columns *columns);
void point_columns_free(point_columns *columns);

static inline size_t point_columns_count(const point_columns *columns) {
    return text_set_count(&columns->names);
}

/* Puts each array's items in a column of `cells`, which has `stride` for each of `count` points. Refuses an
 * array of another length. */
trigon_status point_columns_spread(trigon_context *context, const point_columns *columns, size_t count,
                                   size_t stride, text_span *cells);

#endif
