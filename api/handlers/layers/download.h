/* Regions as GeoJSON, with the options of a GET. */
#ifndef TRIGON_API_LAYERS_DOWNLOAD_H
#define TRIGON_API_LAYERS_DOWNLOAD_H

#include "api/catalog/layers/layer.h"
#include "api/handlers/request/call.h"

/* Reads the options of one region's GET, and sends the region, whose id has this name. */
trigon_status download_region(api_call *call, region_layer *layer, uint32_t handle, text_span name);

#endif
