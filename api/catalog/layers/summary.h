/* What replies say of a layer as a whole. */
#ifndef TRIGON_API_LAYERS_SUMMARY_H
#define TRIGON_API_LAYERS_SUMMARY_H

#include "api/catalog/layers/layer.h"
#include "api/formats/geometry/warnings.h"

void layer_list_warnings(const region_layer *layer, warning_list *all);
/* Adds the layer's warnings to those given, and writes them all. */
void layer_write_summary(const region_layer *layer, warning_list *warnings, text_buffer *out);

#endif
