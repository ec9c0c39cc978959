/* A layer's entries in a store of format 1, which stay readable. Its first checkpoint replaces them.
 *
 * A base's header has `antimeridian` and may have `id_property`; its payload is a FeatureCollection. An
 * edit's header has `region`, the name of an id, and its payload is the Feature that the region becomes, or
 * nothing if it is deleted. */
#ifndef TRIGON_API_LAYERS_FORMAT_1_H
#define TRIGON_API_LAYERS_FORMAT_1_H

#include "api/catalog/layers/layer.h"
#include "api/catalog/resources/entry.h"

bool format_1_has_entry(const stored_entry *entry);
/* `before` may be NULL for a base. The caller releases *layer, even after a failure. */
trigon_status format_1_replay(trigon_context *context, const stored_entry *entry, const region_layer *before,
                              region_layer **layer);

#endif
