/* Temporary objects: read-only items that only the cache holds. They are named after what they were made
 * from, so every replica gives the same upload the same name. */
#ifndef TRIGON_API_OBJECTS_TEMPORARY_H
#define TRIGON_API_OBJECTS_TEMPORARY_H

#include "api/catalog/objects/cache.h"
#include "api/catalog/objects/catalog.h"

/* Whether it has the form that temporary_set_name gives. No stored object can have such a name. */
bool temporary_is_name(const char *name);
/* Names the item after the options and the body that it was made from. */
trigon_status temporary_set_name(trigon_context *context, catalog_item *item, text_span options,
                                 text_span body);
/* Puts a named item in the cache, or refuses if the cache cannot hold it. */
trigon_status temporary_keep(object_cache *cache, trigon_context *context, const char *kind,
                             catalog_item *item);
/* Returns a reference, or NULL. */
catalog_item *temporary_find(object_cache *cache, const char *kind, const char *name);

#endif
