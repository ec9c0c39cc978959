/* One property over all of a layer's segments, and the masks of the regions whose values pass a test. */
#ifndef TRIGON_API_LAYERS_COLUMN_H
#define TRIGON_API_LAYERS_COLUMN_H

#include "api/catalog/layers/layer.h"
#include "api/catalog/segments/column_index.h"

/* Adds the names of the regions' properties, in the order in which the regions first have them. */
trigon_status layer_list_properties(trigon_context *context, const region_layer *layer, text_set *names);
/* Finds the property of a name or, failing that, the only one that differs from it in letter case. *found is
 * absent if there is none, and is otherwise valid while the layer is. */
trigon_status layer_find_property(trigon_context *context, const region_layer *layer, text_span name,
                                  text_span *found);

/* Starts as zeros. Once it has its indexes, threads may share it. */
typedef struct layer_column {
    const region_layer *layer;
    unsigned types;         /* the value_types in it */
    uint32_t *numbers;      /* in each segment, or TRIGON_NONE */
    column_index **indexes; /* NULL until layer_column_index */
} layer_column;

/* Borrows the layer. Free the column even if this fails. */
trigon_status layer_column_open(trigon_context *context, const region_layer *layer, text_span name,
                                layer_column *column);
trigon_status layer_column_index(trigon_context *context, layer_column *column, bool has_boxes);
void layer_column_free(layer_column *column);

/* A region's value as JSON, or absent. */
text_span layer_column_value(const layer_column *column, uint32_t handle);

/* Orders that a value may have to a bound, as bits. */
enum {
    ORDER_BELOW = 1,
    ORDER_EQUAL = 2,
    ORDER_ABOVE = 4
};

/* Each sets, in a mask of one segment, the bits of the regions whose value has a key, or has the type of a
 * key and one of these orders to it. */
trigon_status layer_column_mark_equal(trigon_context *context, layer_column *column, size_t segment,
                                      text_span key, uint64_t *mask);
trigon_status layer_column_mark_ordered(trigon_context *context, layer_column *column, size_t segment,
                                        text_span key, unsigned orders, uint64_t *mask);

/* Makes a copy of a layer for queries alone, whose masks the caller may narrow. Handles, positions and totals
 * stay the layer's. The caller owns the one reference. */
trigon_status layer_create_view(trigon_context *context, const region_layer *layer, region_layer **view);

#endif
