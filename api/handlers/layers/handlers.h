/* /v1/layers: named sets of regions. */
#ifndef TRIGON_API_LAYERS_HANDLERS_H
#define TRIGON_API_LAYERS_HANDLERS_H

#include "api/catalog/layers/kind.h"
#include "api/catalog/layers/layer.h"
#include "api/formats/csv/options.h"
#include "api/handlers/request/resource.h"

trigon_status layers_list(api_call *call);
trigon_status layers_describe(api_call *call);
trigon_status layers_get_regions(api_call *call);
trigon_status layers_put(api_call *call);
trigon_status layers_put_read_only(api_call *call);
trigon_status layers_post_temporary(api_call *call);
trigon_status layers_patch(api_call *call);
trigon_status layers_delete(api_call *call);
trigon_status layers_get_region(api_call *call);
trigon_status layers_put_region(api_call *call);
trigon_status layers_delete_region(api_call *call);

trigon_status layers_send_summary(api_call *call, catalog_item *item);
/* Gives the caller a reference to the layer that the path names, for a request that changes nothing. It is
 * released even after a failure. */
trigon_status layers_find(api_call *call, region_layer **layer);
/* What is known of the coordinates in a CSV body: they are in `crs`, or if that is NULL in the layer's
 * system. A missing layer is left for the caller to report. */
trigon_status layers_find_values(api_call *call, const char *crs_text, value_kind *values);

#endif
