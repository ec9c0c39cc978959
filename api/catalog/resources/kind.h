/* What tells layers from meshes, to the code that finds, lists and stores both. */
#ifndef TRIGON_API_RESOURCES_KIND_H
#define TRIGON_API_RESOURCES_KIND_H

#include "api/catalog/resources/entry.h"

typedef struct resource_kind {
    const char *singular, *plural; /* the first is also its kind in the store */
    problem_code missing;
    bool has_blobs;            /* blobs are stored by name alone, so only one kind may have them */
    const char *empty_members; /* of the summary of an object that cannot be loaded, as JSON */
    catalog *(*catalog_of)(api_service *service);
    void (*write_summary)(catalog_item *item, text_buffer *out); /* as a JSON object */
    /* Starts an entry that is the whole item. */
    trigon_status (*encode)(trigon_context *context, const catalog_item *item, store_entry *entry);
    /* Brings *item to the entry's version, in place or by swapping the caller's reference for one to a new
     * item. *item is NULL only before a base. A failure changes nothing. */
    trigon_status (*replay)(trigon_context *context, const stored_entry *entry, catalog_item **item);
} resource_kind;

#endif
