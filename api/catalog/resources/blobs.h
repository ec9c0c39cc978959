/* Large immutable contents that an object's base lists by hash, such as a layer's segments.
 *
 * A blob is stored in pieces. Each is an object of the storage, with the owner's name and the kind
 * `segment/HASH/NUMBER`, and is changed only under the owner's lock. The transaction that writes a base makes
 * the pieces exactly those that the base lists. Pieces may be staged before it, in short transactions of
 * their own, so that other writes get their turn meanwhile. */
#ifndef TRIGON_API_RESOURCES_BLOBS_H
#define TRIGON_API_RESOURCES_BLOBS_H

#include "api/catalog/objects/blob_id.h"
#include "api/catalog/objects/storage.h"

#define BLOB_PIECE_BYTES ((size_t)1 << 20)

/* As a base lists it. */
typedef struct blob_reference {
    blob_id id;
    uint64_t size;
} blob_reference;

typedef struct blob_list {
    const blob_reference *references;
    const char *const *bytes; /* of each; NULL if the list only says what to keep */
    size_t count;
    bool overwrites; /* pieces that are there already may be damaged, so all are written */
} blob_list;

/* Writes the pieces ahead of their base, unless they are too few to hold up other writes. Sets *staged before
 * the first, and clears list->overwrites after the last. */
trigon_status blobs_stage(trigon_context *context, api_service *service, storage_key owner, blob_list *list,
                          bool *staged);
/* In the owner's transaction, writes the pieces that are missing and erases those that are not listed. */
trigon_status blobs_replace(trigon_context *context, api_storage *storage, const char *name,
                            const blob_list *list);
/* Appends a blob, outside any transaction. If a piece is missing, as after a newer base, this is
 * TRIGON_CONFLICT. */
trigon_status blob_read(api_service *service, const char *name, blob_reference reference, text_buffer *out);

#endif
