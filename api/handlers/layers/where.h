/* The `where` option: conditions on properties, which become the masks of a view of each layer. */
#ifndef TRIGON_API_LAYERS_WHERE_H
#define TRIGON_API_LAYERS_WHERE_H

#include "api/catalog/layers/column.h"
#include "api/handlers/layers/layer_list.h"
#include "api/handlers/request/option_table.h"

#define WHERE_OPTION(slot)                                                                                   \
    { "where", slot, .kind = OPTION_DOTTED }

/* Replaces each layer that has a property of the conditions with a view in which only the regions that pass
 * them exist. The conditions are the option's JSON, or else are in the query string. Does nothing if the
 * option was not given. */
trigon_status where_apply(api_call *call, const option_value *where, layer_list *layers);
/* The same on any thread: for an object of conditions, and for a property that must equal a cell of a CSV
 * file. */
trigon_status where_apply_json(json_scanner scanner, layer_list *layers);
trigon_status where_apply_cell(trigon_context *context, text_span name, text_span cell, layer_list *layers);

/* The keys that one given value stands for. Text from a URL or a CSV file has no type, so it stands for a
 * string, and for the number or boolean that it reads as. */
typedef struct wanted_value {
    text_span keys[2];
    size_t count;
} wanted_value;

/* Refuses a value that is of no type that the column has. The keys are valid until `room` changes. */
trigon_status where_read_value(const layer_column *column, text_span name, text_span value, bool is_json,
                               text_buffer *room, wanted_value *wanted);

#endif
