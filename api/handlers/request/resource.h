/* What the routes of layers and of meshes have in common: finding, listing, storing and deleting by name. */
#ifndef TRIGON_API_REQUEST_RESOURCE_H
#define TRIGON_API_REQUEST_RESOURCE_H

#include "api/catalog/resources/change.h"
#include "api/handlers/request/call.h"

/* Gives the caller a reference to the item that the path names. */
trigon_status resource_find(api_call *call, const resource_kind *kind, catalog_item **item);
/* The same for a request that changes nothing. If that has If-Match, this first catches up with the store,
 * and the caller must then check the version that it answers from. */
trigon_status resource_find_to_read(api_call *call, const resource_kind *kind, catalog_item **item);
trigon_status resource_check_version(api_call *call, const catalog_item *item);
/* Takes a placeholder too. */
trigon_status resource_write_summary(const resource_kind *kind, catalog_item *item, text_buffer *out);

/* Begins a change, and checks the conditions, which then hold in every process until it ends. */
trigon_status resource_begin_write_if(api_call *call, const resource_kind *kind,
                                      catalog_conditions conditions, resource_change *change);
/* The same, with the request's conditions. */
trigon_status resource_begin_write(api_call *call, const resource_kind *kind, resource_change *change);
/* Whether a write would be allowed now, so that a doomed one is refused before its work is done. */
trigon_status resource_check(api_call *call, const resource_kind *kind);
/* Stores a new item under the path's name, and sets the status and the ETag. The reply's body is written
 * first, so that nothing can fail once the catalog has changed. */
trigon_status resource_store(api_call *call, const resource_kind *kind, catalog_item *item);

/* Whole handlers. */
trigon_status resource_list(api_call *call, const resource_kind *kind);
trigon_status resource_delete(api_call *call, const resource_kind *kind);

#endif
