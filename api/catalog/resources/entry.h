/* The bytes of one entry in the store: a line whose length is a multiple of 16, and then a payload.
 *
 * The line is a JSON object, with the `version` that the entry leads to and whatever the kind of object adds;
 * then spaces; then, optionally, 16 hex digits. Those are the payload's XXH3, seeded with that of the line
 * before them. If the object has `blobs`, a count, the payload begins with that many blob_references. */
#ifndef TRIGON_API_RESOURCES_ENTRY_H
#define TRIGON_API_RESOURCES_ENTRY_H

#include "api/catalog/objects/catalog.h"
#include "api/catalog/resources/blobs.h"

#include <jansson.h>

#define ENTRY_MAX_CHUNKS 2

/* On its way to the store. Starts as zeros. */
typedef struct store_entry {
    json_t *header;
    bool is_base;
    text_buffer line;
    text_buffer owned;                  /* room for a payload that lies nowhere else */
    api_chunk chunks[ENTRY_MAX_CHUNKS]; /* the line first */
    size_t chunk_count, size;
    blob_list blobs;
    VECTOR(const char *) blob_bytes;
} store_entry;

/* Empties the entry, and takes the header's reference. A NULL header is a failed allocation. */
trigon_status entry_start(trigon_context *context, store_entry *entry, bool is_base, json_t *header);
/* Lists a blob, whose bytes it borrows, in `owned`. Comes before anything else is written there. */
trigon_status entry_add_blob(store_entry *entry, blob_id id, text_span bytes);
/* Borrows the payload. At most once. */
void entry_set_payload(store_entry *entry, const void *data, size_t size);
trigon_status entry_finish(store_entry *entry, const char *version);
void entry_free(store_entry *entry);
#define SCOPED_ENTRY SCOPED_BY(entry_free)

/* On its way back. */
typedef struct stored_entry {
    json_t *header;
    bool is_base;
    char version[VERSION_BYTES + 1];
    text_span payload; /* padded as a body is, and aligned so too unless it follows blobs */
    blob_list blobs;
    api_service *service;
    const char *name;
} stored_entry;

/* From bytes that are aligned and padded. The caller frees the entry, even after a failure. */
trigon_status stored_entry_read(trigon_context *context, text_span bytes, stored_entry *entry);
void stored_entry_free(stored_entry *entry);

/* Takes an array off the front of a payload. One that is too short gives NULL, and is left absent. */
void *entry_take_array(text_span *payload, json_int_t count, size_t size);

/* Records that an entry makes no sense. */
trigon_status entry_refuse(trigon_context *context);

#endif
