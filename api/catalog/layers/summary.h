/* What replies say of a layer as a whole. */
#ifndef TRIGON_API_LAYERS_SUMMARY_H
#define TRIGON_API_LAYERS_SUMMARY_H

#include "api/catalog/layers/layer.h"

/* Writes the members `"warnings":[…],"warning_count":N`. */
void layer_write_warnings(const region_layer *layer, text_buffer *out);
void layer_write_summary(const region_layer *layer, text_buffer *out);

#endif
