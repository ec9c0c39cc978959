/* Which coordinate system a request's coordinates are in, and the way between that and the layer's. */
#ifndef TRIGON_API_LAYERS_QUERY_CRS_H
#define TRIGON_API_LAYERS_QUERY_CRS_H

#include "api/catalog/layers/layer.h"
#include "api/formats/crs/converter.h"
#include "api/handlers/request/call.h"

/* Refuses a layer that cannot be converted to or from, as this option asks. */
trigon_status query_crs_check_layer(trigon_context *context, const region_layer *layer, const char *option);

/* Both give a reference, or leave *found NULL where the coordinates are to be taken as the layer's own. */

/* From an option, whose text may be NULL. Checks the layer too. */
trigon_status query_crs_from_option(trigon_context *context, const region_layer *layer, const char *option,
                                    const char *text, coordinate_system **found);
/* From what a geometry declares. On a layer with no known system, that counts only if the layer fits degrees
 * and the geometry's box does not, since both may be in the same small plane. */
trigon_status query_crs_from_geometry(trigon_context *context, const region_layer *layer,
                                      const geometry_set *set, trigon_box box, coordinate_system **found);

/* For the request's own thread: takes a converter, and warns if it is a ballpark one. */
trigon_status query_crs_acquire(api_call *call, coordinate_system *from, coordinate_system *to,
                                crs_converter **converter);

/* Whether coordinates that fit degrees and miss the layer's box are likely to be degrees sent by mistake.
 * `given` is the request's system, or NULL. */
bool query_crs_suspects_degrees(const region_layer *layer, const coordinate_system *given);
void query_crs_warn_of_degrees(api_call *call);

#endif
