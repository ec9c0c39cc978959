/* A segment of a layer: some regions, with their index. Immutable. It lies in a mapped file, or in memory if
 * it is small or there is no folder for files. */
#ifndef TRIGON_API_SEGMENTS_SEGMENT_H
#define TRIGON_API_SEGMENTS_SEGMENT_H

#include "api/api.h"
#include "api/catalog/objects/blob_id.h"
#include "api/catalog/objects/cache.h"
#include "api/catalog/segments/derived.h"

#include <pthread.h>

/* Contents of under this many bytes get no file. They are built again in about a millisecond. */
#define SMALL_SEGMENT_BYTES ((size_t)32 << 10)
#define MOST_HOT_SEGMENTS 16

typedef struct segment_manager segment_manager;

typedef struct layer_segment {
    shared_object shared;
    segment_manager *manager;
    blob_id id; /* the hash of the contents */
    segment_contents contents;
    segment_derived derived;
    flat_index index;
    text_span mapping; /* absent if it lies in `blocks` */
    void *blocks[3];
    atomic_bool resident;          /* when last looked at, reading it would not wait for the disk */
    _Atomic uint64_t located, hot; /* points answered without triangles, and how many it takes to get them */
    struct layer_segment *next_retired;
} layer_segment;

/* What a service's segments share, and the work that they leave for its background thread. */
struct segment_manager {
    const api_settings *settings;
    object_cache *cache;
    size_t most_bytes; /* of a segment's contents, before its last region */
    _Atomic size_t triangle_bytes;
    pthread_mutex_t lock; /* over the rest */
    pthread_cond_t woken;
    bool has_work;
    layer_segment *hot[MOST_HOT_SEGMENTS]; /* references to those that are waiting for triangles */
    size_t hot_count;
    layer_segment *retired; /* no longer used, but still mapped: removing a large file takes a while */
};

typedef enum segment_home {
    HOME_MEMORY,
    HOME_FILE,           /* or the call fails, as on a full disk */
    HOME_FILE_OR_MEMORY, /* for what is stored already, and must load */
} segment_home;

/* Indexes contents, or finds a file that has done so. `block` is NULL, or the contents' own, which it may
 * take. The caller owns the one reference. */
trigon_status segment_create(trigon_context *context, segment_manager *manager,
                             const segment_contents *contents, char **block, segment_home home,
                             layer_segment **created);
/* Maps and checks the file of some contents. *opened stays NULL if it is missing, damaged or of another
 * version. */
trigon_status segment_open(trigon_context *context, segment_manager *manager, blob_id id,
                           layer_segment **opened);

static inline layer_segment *segment_retain(layer_segment *segment) {
    return (layer_segment *)shared_retain(&segment->shared);
}

static inline void segment_release(layer_segment **segment) {
    shared_release((shared_object *)*segment);
}

#define SCOPED_SEGMENT SCOPED_BY(segment_release)

void segment_manager_start(segment_manager *manager, const api_settings *settings, object_cache *cache);
/* Comes after every other reference to a segment has gone. Leaves the files. */
void segment_manager_stop(segment_manager *manager);
void segment_manager_wake(segment_manager *manager);
/* Returns once it has been woken, or after a second. */
void segment_manager_wait(segment_manager *manager);
/* Unmaps the segments that are no longer used, and removes their files. */
void segment_manager_reap(segment_manager *manager);

/* Where the cache keeps the segment's prepared triangles. */
cache_key segment_triangles_key(const layer_segment *segment);

#endif
