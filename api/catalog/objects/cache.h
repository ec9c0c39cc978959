/* Prepared objects, found by the bytes that they were made from. Bounded in bytes: the least recently
 * used go first. Thread-safe. */
#ifndef TRIGON_API_OBJECTS_CACHE_H
#define TRIGON_API_OBJECTS_CACHE_H

#include "api/base/shared.h"
#include "api/base/text.h"

typedef struct object_cache object_cache;

typedef struct cache_key {
    text_span kind; /* what is made from the content, and with which options */
    text_span content;
    uint64_t hash; /* only finds a candidate; the bytes decide */
} cache_key;

cache_key cache_key_of(text_span kind, text_span content);

/* Makes an object, with one reference for the caller. */
typedef trigon_status (*cache_maker)(trigon_context *context, const void *data, shared_object **object);

typedef struct cache_counts {
    size_t hits, misses, entries, bytes;
} cache_counts;

trigon_status cache_create(trigon_context *context, size_t byte_limit, object_cache **created);
void cache_destroy(object_cache *cache);

/* Gives the caller a reference to the key's object. One caller runs `make` while the others that want the
 * same key wait; if it fails, the next tries. Failures, and objects over the limit, are not kept. */
trigon_status cache_obtain(object_cache *cache, trigon_context *context, const cache_key *key,
                           cache_maker make, const void *data, shared_object **object);

/* Whether the object is within the limit, so that it would be kept. */
bool cache_has_room_for(const object_cache *cache, const cache_key *key, const shared_object *object);
/* Keeps an object that was made without being asked for, unless the key has one. Counts as no miss. */
trigon_status cache_put(object_cache *cache, trigon_context *context, const cache_key *key,
                        shared_object *object);
/* Returns a reference to the key's object if that is finished, or NULL. Counts as neither a hit nor a miss.
 */
shared_object *cache_peek(object_cache *cache, const cache_key *key);
/* Drops the key's entry, if that is finished. */
void cache_drop(object_cache *cache, const cache_key *key);

/* Drops every finished entry. Objects live on for those who hold them. */
void cache_clear(object_cache *cache);
cache_counts cache_count(object_cache *cache);

#endif
