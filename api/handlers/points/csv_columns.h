/* The columns that a CSV reply appends: their names, and their cells for a point's matches. */
#ifndef TRIGON_API_POINTS_CSV_COLUMNS_H
#define TRIGON_API_POINTS_CSV_COLUMNS_H

#include "api/base/text_set.h"
#include "api/formats/csv/cells.h"
#include "api/formats/csv/header.h"
#include "api/handlers/points/answer.h"

/* Starts as zeros. Once made, threads may share it. */
typedef struct column_set {
    const answer_form *form;
    const label_selection *selection;
    cell_style style;
    bool spreads;   /* each property has a column */
    size_t count;   /* of those that `select` gives; a distance comes after them */
    text_set names; /* without their prefix */
    char prefix[LIMIT_OPTION_BYTES + LIMIT_NAME_BYTES + 8];
} column_set;

/* For one of the form's layers. Free them even if this fails. */
trigon_status columns_create(trigon_context *context, const answer_form *form, size_t layer, cell_style style,
                             column_set *columns);
/* Gives them a prefix with which no name is in `taken`, in any letter case, and adds their names to that in
 * lower case. `given` is the option, or NULL, and `header` is the file's, or NULL. */
trigon_status columns_choose_prefix(trigon_context *context, column_set *columns, const char *given,
                                    const table_header *header, text_set *taken);
trigon_status columns_take_name(trigon_context *context, text_span name, text_set *taken);
void columns_free(column_set *columns);
trigon_status columns_write_names(const column_set *columns, text_buffer *out);

/* One thread's working room. Starts as zeros but for the text's context. */
typedef struct column_scratch {
    text_buffer text;
    VECTOR(text_span) values;
} column_scratch;

void column_scratch_free(column_scratch *scratch);
/* Writes the `count` cells for a point with these matches, of which there is at least one. */
trigon_status columns_write_cells(const column_set *columns, const int32_t *handles, size_t matches,
                                  column_scratch *scratch, text_buffer *out);

#endif
