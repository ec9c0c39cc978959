/* The layers that one request asks, and which of them a field belongs to. */
#ifndef TRIGON_API_LAYERS_LAYER_LIST_H
#define TRIGON_API_LAYERS_LAYER_LIST_H

#include "api/catalog/layers/layer.h"
#include "api/handlers/request/call.h"

/* Starts as zeros. Holds a reference to each. */
typedef struct layer_list {
    region_layer *items[LIMIT_QUERY_LAYERS];
    size_t count;
} layer_list;

/* Finds the layers that the path names: one, or on a route that takes a list, several with commas between. */
trigon_status layer_list_find(api_call *call, layer_list *layers);
void layer_list_free(layer_list *layers);

#define SCOPED_LAYERS SCOPED_BY(layer_list_free)

/* A name in a request, which is NAME or LAYER:NAME. */
typedef struct layer_field {
    text_span name;                           /* without the layer's */
    text_span properties[LIMIT_QUERY_LAYERS]; /* each layer's, as it spells it; or absent */
} layer_field;

/* Takes off any LAYER: that names one of the layers, and then sets *layer to its place, unless that is NULL.
 */
text_span layer_list_strip_name(const layer_list *layers, text_span name, size_t *layer);

/* Refuses a name that no layer has, and lists those that they have. An empty layer has every name. `at` is
 * the name's place in the body, or NULL. The field borrows the name and the layers. */
trigon_status layer_list_find_field(trigon_context *context, const layer_list *layers, const char *option,
                                    text_span name, const char *at, layer_field *field);

#endif
