#include "api/catalog/objects/cache.h"
#include "api/base/lane.h"
#include "api/catalog/objects/wait.h"

#include <pthread.h>
#include <sys/queue.h>
#include <xxhash.h>

#define BYTES_PER_BUCKET 4096
/* A spell of waiting counts as this much work, so a request that must be brief gives up before the first. */
#define WAIT_STEPS 1000000
#define MAX_BUCKETS (1U << 20)

/* Counted, so that keys are compared and objects freed outside the lock. */
typedef struct cache_entry {
    shared_object shared;
    LIST_ENTRY(cache_entry) in_bucket;
    TAILQ_ENTRY(cache_entry) by_use;
    bool finished, listed_by_use;
    shared_object *object; /* NULL until finished, and after a failure */
    uint64_t hash;
    size_t kind_size, content_size;
    char key[];
} cache_entry;

typedef TAILQ_HEAD(entry_queue, cache_entry) entry_queue;
typedef LIST_HEAD(entry_list, cache_entry) entry_list;

struct object_cache {
    pthread_mutex_t lock;
    pthread_cond_t entry_finished;
    entry_queue by_use; /* the finished entries, stalest first */
    cache_counts counts;
    size_t byte_limit, bucket_count;
    entry_list buckets[];
};

cache_key cache_key_of(text_span kind, text_span content) {
    uint64_t seed = XXH3_64bits(kind.data, kind.size);
    return (cache_key){kind, content, XXH3_64bits_withSeed(content.data, content.size, seed)};
}

trigon_status cache_create(trigon_context *context, size_t byte_limit, object_cache **created) {
    size_t buckets =
        byte_limit / BYTES_PER_BUCKET < MAX_BUCKETS ? byte_limit / BYTES_PER_BUCKET + 1 : MAX_BUCKETS;
    object_cache *cache = memory_zeroed(context, 1, sizeof *cache + buckets * sizeof(entry_list));
    if (!cache)
        return TRIGON_NO_MEMORY;
    pthread_mutex_init(&cache->lock, NULL);
    pthread_cond_init(&cache->entry_finished, NULL);
    TAILQ_INIT(&cache->by_use);
    cache->byte_limit = byte_limit;
    cache->bucket_count = buckets;
    *created = cache;
    return TRIGON_OK;
}

void cache_destroy(object_cache *cache) {
    if (!cache)
        return;
    cache_clear(cache);
    pthread_mutex_destroy(&cache->lock);
    pthread_cond_destroy(&cache->entry_finished);
    trigon_memory_free(cache);
}

static void destroy_entry(shared_object *entry) {
    shared_release(((cache_entry *)entry)->object);
    trigon_memory_free(entry);
}

static trigon_status create_entry(trigon_context *context, const cache_key *key, cache_entry **created) {
    cache_entry *entry = memory_resize(context, NULL, 1, sizeof *entry + key->kind.size + key->content.size);
    if (!entry)
        return TRIGON_NO_MEMORY;
    *entry = (cache_entry){.shared = {1, memory_size(entry), destroy_entry},
                           .hash = key->hash,
                           .kind_size = key->kind.size,
                           .content_size = key->content.size};
    memcpy(entry->key, key->kind.data, key->kind.size);
    memcpy(entry->key + key->kind.size, key->content.data, key->content.size);
    *created = entry;
    return TRIGON_OK;
}

static bool has_key(const cache_entry *entry, const cache_key *key) {
    return entry->kind_size == key->kind.size && entry->content_size == key->content.size &&
           memcmp(entry->key, key->kind.data, key->kind.size) == 0 &&
           memcmp(entry->key + key->kind.size, key->content.data, key->content.size) == 0;
}

/* These three need the lock. */
static cache_entry *find_hash(object_cache *cache, uint64_t hash) {
    cache_entry *entry = LIST_FIRST(&cache->buckets[hash % cache->bucket_count]);
    while (entry && entry->hash != hash)
        entry = LIST_NEXT(entry, in_bucket);
    return entry;
}

static void mark_used(object_cache *cache, cache_entry *entry) {
    TAILQ_REMOVE(&cache->by_use, entry, by_use);
    TAILQ_INSERT_TAIL(&cache->by_use, entry, by_use);
}

static void unlist(object_cache *cache, cache_entry *entry) {
    TAILQ_REMOVE(&cache->by_use, entry, by_use);
    LIST_REMOVE(entry, in_bucket);
    entry->listed_by_use = false;
    cache->counts.bytes -= entry->shared.bytes;
    cache->counts.entries--;
}

/* Returns a reference to the entry with this hash. If there is none, lists `fresh`, which may be NULL. */
static cache_entry *find_or_list(object_cache *cache, uint64_t hash, cache_entry *fresh, bool is_miss) {
    pthread_mutex_lock(&cache->lock);
    cache_entry *entry = find_hash(cache, hash);
    if (!entry && fresh) {
        LIST_INSERT_HEAD(&cache->buckets[hash % cache->bucket_count], fresh, in_bucket);
        cache->counts.misses += is_miss;
    }
    if (entry || fresh)
        shared_retain(entry ? &entry->shared : &fresh->shared);
    pthread_mutex_unlock(&cache->lock);
    return entry;
}

/* Drops the stalest entries until no more than `bytes` are held. Unlocks the cache. */
static void shrink_and_unlock(object_cache *cache, size_t bytes) {
    entry_list dropped = LIST_HEAD_INITIALIZER(dropped);
    while (cache->counts.bytes > bytes) {
        cache_entry *entry = TAILQ_FIRST(&cache->by_use);
        unlist(cache, entry);
        LIST_INSERT_HEAD(&dropped, entry, in_bucket);
    }
    pthread_mutex_unlock(&cache->lock);
    for (cache_entry *entry = LIST_FIRST(&dropped), *next; entry; entry = next) {
        next = LIST_NEXT(entry, in_bucket);
        shared_release(&entry->shared);
    }
}

/* Hands an object, or NULL for a failure, to those who wait. The caller keeps a reference to the entry. */
static void finish_entry(object_cache *cache, cache_entry *entry, shared_object *object) {
    pthread_mutex_lock(&cache->lock);
    entry->finished = true;
    entry->object = object ? shared_retain(object) : NULL;
    entry->shared.bytes += object ? object->bytes : 0;
    bool kept = object && entry->shared.bytes <= cache->byte_limit;
    if (kept) {
        TAILQ_INSERT_TAIL(&cache->by_use, entry, by_use);
        entry->listed_by_use = true;
        cache->counts.bytes += entry->shared.bytes;
        cache->counts.entries++;
    } else {
        LIST_REMOVE(entry, in_bucket);
        atomic_fetch_sub(&entry->shared.references, 1); /* the bucket's */
    }
    pthread_cond_broadcast(&cache->entry_finished);
    shrink_and_unlock(cache, cache->byte_limit);
}

/* Sets *object once the entry is finished, unless its maker failed. */
static trigon_status await_entry(object_cache *cache, trigon_context *context, cache_entry *entry,
                                 shared_object **object) {
    trigon_status status = TRIGON_OK;
    pthread_mutex_lock(&cache->lock);
    while (!entry->finished && (status = context_spend(context, WAIT_STEPS)) == TRIGON_OK)
        wait_briefly(&cache->entry_finished, &cache->lock);
    if (entry->object) {
        *object = shared_retain(entry->object);
        cache->counts.hits++;
    }
    if (entry->listed_by_use)
        mark_used(cache, entry);
    pthread_mutex_unlock(&cache->lock);
    return status;
}

static trigon_status obtain(object_cache *cache, trigon_context *context, const cache_key *key,
                            cache_maker make, const void *data, shared_object **object) {
    trigon_status status = TRIGON_OK;
    for (*object = NULL; !*object && status == TRIGON_OK;) {
        cache_entry *fresh = NULL;
        cache_entry *entry = find_or_list(cache, key->hash, NULL, false);
        if (!entry) {
            TRY(create_entry(context, key, &fresh));
            entry = find_or_list(cache, key->hash, fresh, true);
        }
        if (entry) {
            /* A key whose hash collides with another's is made each time. */
            status = has_key(entry, key) ? await_entry(cache, context, entry, object)
                                         : make(context, data, object);
            shared_release(&entry->shared);
        } else {
            status = make(context, data, object);
            finish_entry(cache, fresh, status == TRIGON_OK ? *object : NULL);
        }
        shared_release(fresh ? &fresh->shared : NULL);
    }
    return status;
}

static trigon_status share_made(trigon_context *context, const void *made, shared_object **object) {
    (void)context;
    *object = shared_retain((shared_object *)made);
    return TRIGON_OK;
}

/* Those who wait for an entry keep their compute threads. So a job that may yet queue for one makes its
 * object first, and lists it afterwards. */
trigon_status cache_obtain(object_cache *cache, trigon_context *context, const cache_key *key,
                           cache_maker make, const void *data, shared_object **object) {
    if (!lane_may_queue())
        return obtain(cache, context, key, make, data, object);
    shared_object *made = cache_peek(cache, key);
    if (!made)
        TRY(make(context, data, &made));
    trigon_status status = obtain(cache, context, key, share_made, made, object);
    shared_release(made);
    return status;
}

bool cache_has_room_for(const object_cache *cache, const cache_key *key, const shared_object *object) {
    size_t entry_bytes = sizeof(cache_entry) + key->kind.size + key->content.size;
    return object->bytes + 2 * entry_bytes <= cache->byte_limit; /* twice allows for the allocator's share */
}

trigon_status cache_put(object_cache *cache, trigon_context *context, const cache_key *key,
                        shared_object *object) {
    cache_entry *fresh = NULL;
    TRY(create_entry(context, key, &fresh));
    cache_entry *other = find_or_list(cache, key->hash, fresh, false);
    if (other)
        shared_release(&other->shared);
    else
        finish_entry(cache, fresh, object);
    shared_release(&fresh->shared);
    return TRIGON_OK;
}

/* Needs the lock. */
static cache_entry *find_finished(object_cache *cache, const cache_key *key) {
    cache_entry *entry = find_hash(cache, key->hash);
    return entry && entry->listed_by_use && has_key(entry, key) ? entry : NULL;
}

shared_object *cache_peek(object_cache *cache, const cache_key *key) {
    pthread_mutex_lock(&cache->lock);
    cache_entry *entry = find_finished(cache, key);
    shared_object *object = entry ? shared_retain(entry->object) : NULL;
    if (entry)
        mark_used(cache, entry);
    pthread_mutex_unlock(&cache->lock);
    return object;
}

void cache_drop(object_cache *cache, const cache_key *key) {
    pthread_mutex_lock(&cache->lock);
    cache_entry *entry = find_finished(cache, key);
    if (entry)
        unlist(cache, entry);
    pthread_mutex_unlock(&cache->lock);
    shared_release(entry ? &entry->shared : NULL);
}

void cache_clear(object_cache *cache) {
    pthread_mutex_lock(&cache->lock);
    shrink_and_unlock(cache, 0);
}

cache_counts cache_count(object_cache *cache) {
    pthread_mutex_lock(&cache->lock);
    cache_counts counts = cache->counts;
    pthread_mutex_unlock(&cache->lock);
    return counts;
}
